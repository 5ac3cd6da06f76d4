// Package importer adds problems in other judges' formats to a project: all of
// them, or nothing.
package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// Options are the command's flags.
type Options struct {
	DryRun bool
	// ReplaceCases puts system tests in place of a problem's cases, not after them.
	ReplaceCases bool
	// Skip names problems, or their folders or files, to leave out.
	Skip []string
	// OnWait, unless nil, is called if another command holds the project for long.
	OnWait func()
	// Judge, unless nil, judges the project in fsys, which has the one problem called name. It serves to measure time limits.
	Judge func(ctx context.Context, name string, fsys fs.FS) (*result.Report, error)
}

// A Change is what an import did to the manifest for one problem.
type Change int

// The changes.
const (
	Added Change = iota
	CasesAdded
	CasesReplaced
	Unchanged
	LeftOut
)

// An Outcome is what became of one problem. Its counts are the totals afterwards.
type Outcome struct {
	Name, Format     string
	Change           Change
	Cases, Solutions int
	Unhonoured       []string      // what is left out and changes no result, or why the whole problem is left out
	Unresolved       []string      // what the manifest lists as keeping the problem from any verdict
	MeasuredTime     time.Duration // the time limit, if this import derived it
}

// A Result is what an import did, or would do.
type Result struct {
	Outcomes        []Outcome
	Files           int // the number of new files, not counting the manifest
	ManifestChanged bool
}

type importer struct {
	Options
	root     *os.Root
	saved    []byte // the manifest as it was
	doc      *document
	after    *overlay
	pending  []draft.File
	taken    []*draft.Problem
	outcomes []Outcome
	broken   []string // the problems in which faults were found
}

// Import adds what paths hold to the project in dir.
func Import(ctx context.Context, dir string, paths []string, options Options) (*Result, error) {
	var folder *disk.Folder
	if !options.DryRun {
		var err error
		folder, err = disk.Lock(ctx, dir, options.OnWait)
		if err != nil {
			return nil, err
		}
		defer folder.Unlock()
	}
	im, err := openProject(dir, options)
	if err != nil {
		return nil, err
	}
	defer im.root.Close()
	places := make([]place, len(paths))
	faults := make([]error, len(paths))
	for i, given := range paths {
		var root *os.Root
		places[i], root, faults[i] = locate(im.root.Name(), given)
		if root != nil {
			defer root.Close()
		}
		places[i].skip = options.Skip
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	known := im.doc.signatures()
	found := make([][]draft.Problem, len(paths))
	listed := len(known)
	for i, p := range places {
		found[i], faults[i] = detect(p, paths[i], known)
	}
	// System tests may have come before their statement.
	for i, p := range places {
		if faults[i] != nil && len(known) > listed {
			found[i], faults[i] = detect(p, paths[i], known)
		}
	}
	var all members
	for i, problems := range found {
		for j := range problems {
			problems[j].Given = paths[i]
		}
		all.add(places[i], problems, faults[i])
	}
	if err := all.err(); err != nil {
		return nil, err
	}
	if err := qualifyNames(all.problems); err != nil {
		return nil, err
	}
	if err := applySkip(all.problems, options.Skip); err != nil {
		return nil, err
	}
	return im.run(ctx, folder, all.problems)
}

// Add is like Import, but takes problems that have been read already.
func Add(ctx context.Context, dir string, problems []draft.Problem) (*Result, error) {
	folder, err := disk.Lock(ctx, dir, nil)
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	im, err := openProject(dir, Options{})
	if err != nil {
		return nil, err
	}
	defer im.root.Close()
	return im.run(ctx, folder, problems)
}

func openProject(dir string, options Options) (*importer, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	project := disk.Dir(dir)
	im := &importer{Options: options, after: newOverlay(project)}
	content := []byte("version: 1\n")
	im.saved, err = fs.ReadFile(project, manifest.FileName)
	if err == nil {
		content = im.saved
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s: %w", manifest.FileName, disk.Reason(err))
	}
	im.doc, err = parseDocument(content)
	if err != nil {
		_, explained := manifest.Load(project, manifest.FileName, manifest.FileName)
		return nil, cmp.Or(explained, model.Faultf(manifest.FileName, 0, "%v", err))
	}
	im.root, err = os.OpenRoot(dir)
	return im, err
}

// run imports drafts into the locked folder, which is nil in a dry run.
func (im *importer) run(ctx context.Context, folder *disk.Folder, drafts []draft.Problem) (*Result, error) {
	if im.ReplaceCases && !slices.ContainsFunc(drafts, func(p draft.Problem) bool { return p.CasesOnly }) {
		return nil, errors.New("--replace-cases is for TopCoder system tests, and there are none in these paths; leave it out")
	}
	before := im.doc.text
	problems, tests, err := im.splitSystemTests(drafts)
	if err == nil {
		err = im.addProblems(ctx, problems)
	}
	if err == nil {
		err = im.addTests(tests)
	}
	if err != nil {
		return nil, im.adviseSkipping(err, len(problems)+len(tests))
	}
	if err := im.verify(ctx); err != nil {
		err = errors.Join(err, fmt.Errorf("nothing is imported, because %s would have these faults", manifest.FileName))
		return nil, im.adviseSkipping(err, len(problems)+len(tests))
	}
	content := im.saved
	if im.doc.text != before {
		content, err = im.doc.encode()
	}
	if err == nil && !im.DryRun {
		err = im.commit(ctx, folder, content)
	}
	if err != nil {
		return nil, err
	}
	return &Result{im.outcomes, len(im.pending), !bytes.Equal(content, im.saved)}, nil
}

// splitSystemTests separates new problems from system tests for problems that the manifest has already. System
// tests for a new problem are merged into that problem.
func (im *importer) splitSystemTests(drafts []draft.Problem) (problems, tests []*draft.Problem, err error) {
	var faults []error
	var cases []*draft.Problem
	for i := range drafts {
		p := &drafts[i]
		if err := checkPaths(p); err != nil {
			return nil, nil, err
		}
		im.dropUnusableSolutions(p)
		switch sameName := named(problems, p.Name); {
		case p.LeftOut != "":
			im.outcomes = append(im.outcomes, Outcome{Name: p.Name, Format: p.Format, Change: LeftOut, Unhonoured: []string{p.LeftOut}})
		case p.CasesOnly:
			if earlier := named(cases, p.Name); earlier != nil {
				mergeInto(earlier, p)
			} else {
				cases = append(cases, p)
			}
		case sameName == nil:
			problems = append(problems, p)
		case sameTree(entry(sameName), entry(p)):
			mergeInto(sameName, p)
		default:
			faults = append(faults, fmt.Errorf("two different problems are called %s; rename one, or import them into separate folders", p.Name))
		}
	}
	for _, p := range cases {
		name, listed := im.doc.problemFor(p.Name)
		whole := named(problems, p.Name)
		if whole != nil && im.ReplaceCases {
			whole.Cases = nil
		}
		switch {
		case listed:
			p.Name = name
			tests = append(tests, p)
		case whole != nil:
			whole.Format += " and " + p.Format
			mergeInto(whole, p)
		case p.Signature != "":
			problems = append(problems, p)
		default:
			faults = append(faults, fmt.Errorf("these are system tests for %s, but %s has no such problem; import its statement too",
				p.Name, manifest.FileName))
		}
	}
	return problems, tests, errors.Join(faults...)
}

func named(problems []*draft.Problem, name string) *draft.Problem {
	if i := slices.IndexFunc(problems, func(p *draft.Problem) bool { return p.Name == name }); i >= 0 {
		return problems[i]
	}
	return nil
}

func mergeInto(into, p *draft.Problem) {
	for _, c := range p.Cases {
		if !slices.ContainsFunc(into.Cases, func(have draft.Cases) bool { return have.Path == c.Path }) {
			into.Cases = append(into.Cases, c)
		}
	}
	for _, note := range p.Unhonoured {
		into.Notef("%s", note)
	}
	for _, sentence := range p.Unresolved {
		into.Unresolvedf("%s", sentence)
	}
	into.Files = append(into.Files, p.Files...)
}

// take plans a problem's files, and records its outcome.
func (im *importer) take(p *draft.Problem, change Change) error {
	im.outcomes = append(im.outcomes, Outcome{Name: p.Name, Format: p.Format, Change: change, Unhonoured: p.Unhonoured})
	im.taken = append(im.taken, p)
	var faults []error
	for _, f := range p.Files {
		faults = append(faults, im.plan(f))
	}
	return errors.Join(faults...)
}

func (im *importer) addProblems(ctx context.Context, problems []*draft.Problem) error {
	var added []*draft.Problem
	var faults []error
	for _, p := range problems {
		have := im.doc.problem(p.Name)
		var err error
		if have == nil {
			added = append(added, p)
			err = errors.Join(im.take(p, Added), im.checkLeftovers(p))
		} else if key := firstDifference(have, entry(settled(p))); key != "" {
			err = model.Faultf(manifest.FileName, have.Line,
				"there is a problem %s already, which differs in `%s`; remove it to import it afresh, or import into another folder",
				p.Name, key)
		} else {
			err = im.take(p, Unchanged)
		}
		if err != nil {
			faults = append(faults, err)
			im.broken = append(im.broken, p.Name)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	for _, p := range added {
		im.deriveTimeLimit(ctx, p)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return im.doc.addProblems(added)
}

// settled is a problem as it is once the user has seen to what is unresolved.
func settled(p *draft.Problem) *draft.Problem {
	copied := *p
	copied.Unresolved = nil
	return &copied
}

func (im *importer) addTests(tests []*draft.Problem) error {
	for _, p := range tests {
		changed, err := im.doc.addCases(p.Name, p.Cases, im.ReplaceCases)
		if changed && len(p.Unresolved) > 0 {
			_, err = im.doc.addItems(p.Name, "unresolved", listOf(p.Unresolved, textNode).Content, false)
		}
		if err != nil {
			return err
		}
		change := Unchanged
		if changed && im.ReplaceCases {
			change = CasesReplaced
		} else if changed {
			change = CasesAdded
		}
		if err := im.take(p, change); err != nil {
			return err
		}
	}
	return nil
}
