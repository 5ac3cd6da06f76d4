package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/importer"
	"github.com/gavel/gavel/judge/internal/importer/draft"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/suite"
	"github.com/gavel/gavel/judge/internal/text"
)

func (p project) canSave() error {
	if around, _ := suite.Find(); p.isBuiltin && around != "" {
		return errors.New("--save cannot add to a built-in problem inside another project; run it outside this one")
	}
	if p.path != "" && filepath.Base(p.path) != manifest.FileName {
		return fmt.Errorf("--save can add only to a manifest called %s; rename %s, or leave --save out", manifest.FileName, p.path)
	}
	return nil
}

// save keeps a trial as a case, named with a prefix and a number.
func (a *app) save(c *cli.Context, p project, subject *suite.Subject, prefix string, t *model.Trial) error {
	switch {
	case t.Invalid != "":
		return errors.New("the input is not saved, since it is not valid")
	case t.Fault != "":
		return errors.New("the input is not saved, since the reference failed on it")
	case t.Case.Answer == nil:
		return errors.New("the input is not saved, since nothing gave it an answer; name a right solution with --reference")
	}
	problem, err := subject.Listed.WithCases()
	if err != nil {
		return err
	}
	digest, _ := t.Case.Input.Digest()
	for _, other := range problem.Cases {
		if have, _ := other.Input.Digest(); have == digest {
			fmt.Fprintf(a.stdout, "\nnot saved: case %s has this input already\n", text.Inert(other.Name))
			return nil
		}
	}

	folder := manifest.SavedFolder(draft.SafeName(problem.Name))
	if p.Found != nil {
		folder, prefix = p.Found[0].SavingPlace(p.FS, prefix)
	}
	name := ""
	for n := 1; name == ""; n++ {
		name = fmt.Sprintf("%s-%d", prefix, n)
		entries, _ := os.ReadDir(filepath.Join(p.Dir, folder))
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), name+".") }) ||
			slices.ContainsFunc(problem.Cases, func(c model.Case) bool { return path.Base(c.Name) == name }) {
			name = ""
		}
	}
	files, err := caseFiles(problem.Signature, path.Join(folder, name), t.Case)
	if err == nil && p.path != "" {
		// An interrupt ends the shrinking, but what was found is still wanted.
		err = importer.Keep(context.WithoutCancel(c.Context), p.Dir, problem.Name, len(problem.Cases), files, draft.Cases{Path: folder, Origin: manifest.SavedOrigin})
	} else if err == nil {
		err = os.MkdirAll(folder, 0o777)
		for _, f := range files {
			if err == nil {
				err = disk.Create(f.Path, f.Data)
			}
		}
	}
	if err != nil {
		return fmt.Errorf("the input is not saved: %w", err)
	}
	shown := func(f draft.File) string { return text.Inert(solutionPath(p, f.Path)) }
	fmt.Fprintf(a.stdout, "\nsaved as %s\n", shown(files[len(files)-1]))
	if !t.Compared {
		fmt.Fprintf(a.stdout, "its answer is what %s gave; if that is wrong, correct %s\n", text.Inert(t.Solution), shown(files[0]))
	}
	return nil
}

// caseFiles puts the answer first, so that there is never an input without one.
func caseFiles(sig *model.Signature, name string, c model.Case) ([]draft.File, error) {
	input, answer := c.Input.(model.Bytes), c.Answer.(model.Bytes)
	if sig == nil {
		return []draft.File{{Path: name + ".ans", Data: answer}, {Path: name + ".in", Data: input}}, nil
	}
	var args, expected bytes.Buffer
	err := errors.Join(
		harness.WriteArgsJSON(&args, sig, harness.NewDecoder(bytes.NewReader(input))),
		harness.WriteJSON(&expected, sig.Returns, harness.NewDecoder(bytes.NewReader(answer))),
	)
	line := fmt.Appendf(nil, `{"name": %q, "args": %s, "expected": %s}`+"\n", path.Base(name), bytes.TrimSpace(args.Bytes()), bytes.TrimSpace(expected.Bytes()))
	return []draft.File{{Path: name + ".jsonl", Data: line}}, err
}
