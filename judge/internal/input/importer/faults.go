package importer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

func nameAndPath(p *draft.Problem) string { return fmt.Sprintf("%s, from %s", p.Name, p.Given) }

// attributeFaults restates faults in terms of what the user imported, since the files and
// lines that they name are not written yet. owner is the problem, if that is known.
func (im *importer) attributeFaults(err error, checked *document, owner string) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []error
		for _, err := range joined.Unwrap() {
			all = append(all, im.attributeFaults(err, checked, owner))
		}
		return errors.Join(all...)
	}
	fault, placed := errors.AsType[*model.Fault](err)
	if placed && fault.File == manifest.FileName && owner == "" {
		owner = checked.problemAt(fault.Line)
	}
	p := named(im.taken, owner)
	ownerWasAdded := func(o Outcome) bool { return o.Name == owner && o.Change == Added }
	switch {
	case err == nil || p == nil:
		return err
	case !placed:
	case fault.File == manifest.FileName && slices.ContainsFunc(im.outcomes, ownerWasAdded):
		err = errors.New(fault.Reason())
	case im.after.files[fault.File].From != "":
		err = model.Faultf(im.after.files[fault.File].From, fault.Line, "%s", fault.Reason())
	}
	im.broken = append(im.broken, p.Name)
	return fmt.Errorf("%s: %w", nameAndPath(p), err)
}

// problemAt names the problem whose entry has a line, or gives "".
func (d *document) problemAt(line int) (name string) {
	key, problems := directEntry(d.root, "problems")
	if problems == nil {
		return ""
	}
	for i := 0; i < len(d.root.Content); i += 2 {
		if next := d.root.Content[i].Line; key.Line < next && next <= line {
			return ""
		}
	}
	for i := 0; i < len(problems.Content) && problems.Content[i].Line <= line; i += 2 {
		name = problems.Content[i].Value
	}
	return name
}
