package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// load reads content as the manifest of the project as it would be.
func (o *overlay) load(content string) (*manifest.Manifest, error) {
	o.files[manifest.FileName] = draft.File{Path: manifest.FileName, Data: []byte(content)}
	defer delete(o.files, manifest.FileName)
	return manifest.Load(o, manifest.FileName, manifest.FileName)
}

// dropUnusableSolutions asks the manifest's own reader, which knows the languages
// that the project adds, about each solution, and leaves out those that it refuses.
func (im *importer) dropUnusableSolutions(p *draft.Problem) {
	if len(p.Solutions) == 0 {
		return
	}
	trial := newOverlay(im.after.below)
	for _, f := range p.Files {
		// The script is emptied here, or its #! line would make the reader accept it even in an unknown language.
		if slices.ContainsFunc(p.Solutions, func(s draft.Solution) bool { return s.Path == f.Path && s.Language == "" }) {
			f = draft.File{Path: f.Path}
		}
		trial.add(f)
	}
	content := layout{"  ", "\n"}.items(yaml.MappingNode, []*yaml.Node{textNode("problems"), block(mapping(fields{{p.Name, entry(p)}}))}, "")
	firstLine := strings.Count(content, "\n") - len(p.Solutions) + 1
	if languages := lookup(im.doc.root, "languages"); languages != nil {
		var value any
		if languages.Decode(&value) == nil {
			extra, _ := yaml.Marshal(map[string]any{"languages": value})
			content += string(extra)
		}
	}
	_, err := trial.load(content)
	causes := map[int]string{}
	for _, err := range model.Flatten(err) {
		if fault, ok := errors.AsType[*model.Fault](err); ok && fault.File == manifest.FileName {
			if i := fault.Line - firstLine; i >= 0 && i < len(p.Solutions) {
				causes[i] = model.WithoutCure(fault.Err)
			}
		}
	}
	all := slices.Clone(p.Solutions)
	for _, i := range slices.Sorted(maps.Keys(causes)) {
		dropped := all[i].Path
		cause := strings.Replace(causes[i], dropped, "it", 1)
		p.Unhonoured = append(p.Unhonoured, fmt.Sprintf("%s is left out: %s", strings.TrimPrefix(dropped, "solutions/"+p.Name+"/"), cause))
		p.Solutions = slices.DeleteFunc(p.Solutions, func(s draft.Solution) bool { return s.Path == dropped })
		p.Files = slices.DeleteFunc(p.Files, func(f draft.File) bool { return f.Path == dropped || strings.HasPrefix(f.Path, dropped+"/") })
	}
}

func grantsPaths(d *document) bool {
	sandbox := lookup(d.root, "sandbox")
	return lookup(sandbox, "read") != nil || lookup(sandbox, "write") != nil
}

// verify loads the new manifest, reads every imported case, and counts them.
func (im *importer) verify(ctx context.Context) error {
	checked, err := parseDocument([]byte(im.doc.text))
	// The reader refuses sandbox paths unless the project is on disk. An import never changes them, so they are left
	// out of the check.
	if err == nil && grantsPaths(checked) {
		if _, grants := directEntry(checked.root, "sandbox"); grants != nil {
			err = checked.put(checked.root, "sandbox", block(mapping(fields{{"env", sequence()}})))
		}
	}
	if err != nil {
		return err
	}
	m, err := im.after.load(checked.text)
	if err != nil {
		return im.attributeFaults(err, checked, "")
	}
	var faults []error
	for _, p := range m.Problems {
		if !slices.ContainsFunc(im.outcomes, func(o Outcome) bool { return o.Name == p.Name && o.Change != LeftOut }) {
			continue
		}
		loaded, err := p.WithCases()
		faults = append(faults, im.attributeFaults(err, checked, p.Name))
		for _, c := range loaded.Cases {
			if err := ctx.Err(); err != nil {
				return err
			}
			for _, blob := range []model.Blob{c.Input, c.Answer} {
				if _, isGenerated := blob.(*model.Generated); !isGenerated {
					_, err := blob.Digest()
					faults = append(faults, im.attributeFaults(err, checked, p.Name))
				}
			}
		}
		for i := range im.outcomes {
			if o := &im.outcomes[i]; o.Name == p.Name {
				o.Cases = len(loaded.Cases)
				o.Solutions = len(loaded.Solutions)
				o.Unresolved = loaded.Unresolved
			}
		}
	}
	return errors.Join(faults...)
}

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
