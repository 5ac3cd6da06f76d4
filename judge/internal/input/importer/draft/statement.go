package draft

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/gavel/gavel/judge/internal/input/statement"
)

// CopyAttachments copies the pictures and other files that a statement's source uses, to lie beside the problem's Statement.
func (p *Problem) CopyAttachments(fsys fs.FS, source string) {
	document, err := statement.Read(fsys, source)
	if err != nil {
		return // Showing the statement reports that.
	}
	for _, name := range append(slices.Sorted(maps.Keys(document.Attachments)), document.Included...) {
		file := File{Path: path.Join(path.Dir(p.Statement), name), FS: fsys, From: path.Join(path.Dir(source), name)}
		if file.From != source && !slices.ContainsFunc(p.Files, func(f File) bool { return f.Path == file.Path }) {
			p.Files = append(p.Files, file)
		}
	}
}
