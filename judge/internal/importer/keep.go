package importer

import (
	"context"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/importer/draft"
)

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
