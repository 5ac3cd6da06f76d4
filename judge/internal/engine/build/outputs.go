package build

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/archive"
	"github.com/gavel/gavel/judge/internal/text"
)

// Reports, results and kept outputs hold answers. No command line names those of earlier runs, so they are known by their content.

// outputMarks match the start of each kind of file that Gavel writes, by its extension.
var outputMarks = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		".json":  text.Pattern(`\A\s*\{\s*"version":\s*\d+,\s*"ok":`),
		".jsonl": text.Pattern(`\A\{.*"task_id":.*"(?:completion|solution|verdict)":`),
		".md":    text.Pattern(`\A<!-- gavel `),
		".xml":   text.Pattern(`<testsuites name="gavel"`),
		".html":  text.Pattern(`<meta name="generator" content="gavel">`),
	}
})

// earlierOutputs lists the real paths of Gavel's own outputs in some folders. It does not open the files that are known to be hidden.
func earlierOutputs(folders, hidden []string) (outputs []string) {
	known := newMask(hidden)
	for _, folder := range folders {
		filepath.WalkDir(disk.RealPath(folder), func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil, known.hidden[path]:
			case entry.Name() == archive.OutputMark:
				outputs = append(outputs, filepath.Dir(path))
			case entry.Type().IsRegular() && isOutput(path):
				outputs = append(outputs, path)
			}
			return nil
		})
	}
	return outputs
}

func isOutput(path string) bool {
	mark := outputMarks()[filepath.Ext(path)]
	if mark == nil {
		return false
	}
	const enough = 16 << 10
	head := disk.Head(disk.Dir("."), path, enough)
	return mark.Match(bytes.TrimPrefix(head, []byte("\ufeff")))
}
