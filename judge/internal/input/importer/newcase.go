package importer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"

	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

// WithInput finds a case whose input has the same content as input.
func WithInput(cases []model.Case, input model.Blob) (name string, found bool) {
	wanted, err := input.Digest()
	for _, c := range cases {
		if have, haveErr := c.Input.Digest(); err == nil && haveErr == nil && have == wanted {
			return c.Name, true
		}
	}
	return "", false
}

// FreeName is the first PREFIX-N that neither a file in a folder nor a case has.
func FreeName(folder, prefix string, cases []model.Case) string {
	entries, _ := os.ReadDir(folder)
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s-%d", prefix, n)
		if !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), name+".") }) &&
			!slices.ContainsFunc(cases, func(c model.Case) bool { return path.Base(c.Name) == name }) {
			return name
		}
	}
}

// CaseFiles returns the files that store a case. The answer comes first, so that an input is never written
// without one.
func CaseFiles(k kind.Cases, name string, c model.Case) ([]draft.File, error) {
	input, inputErr := model.Content(c.Input)
	answer, answerErr := model.Content(c.Answer)
	if err := errors.Join(inputErr, answerErr); err != nil {
		return nil, err
	}
	stored, err := k.Files(name, input, answer)
	var files []draft.File
	for _, file := range stored {
		files = append(files, draft.File{Path: file.Path, Data: file.Data})
	}
	return files, err
}

// Keep adds a case's files to a problem, which had `had` cases before. If the manifest does not yet match the
// new files, their folder is added to the problem's list of cases.
func Keep(ctx context.Context, project *disk.Folder, problem string, had int, files []draft.File, folder draft.Cases) error {
	im, err := openProject(project.Path(), Options{})
	if err != nil {
		return err
	}
	defer im.root.Close()
	if err := im.take(&draft.Problem{Name: problem, Files: files}, CasesAdded); err != nil {
		return err
	}
	content := im.saved
	err = im.verify(ctx)
	if err == nil && im.outcomes[0].Cases == had {
		_, err = im.doc.addCases(problem, []draft.Cases{folder}, false)
		if err == nil {
			err = im.verify(ctx)
		}
		if err == nil {
			content, err = im.doc.encode()
		}
	}
	if err != nil {
		return err
	}
	return im.commit(ctx, project, content)
}
