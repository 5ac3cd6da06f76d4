package archive

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"
)

// A listedFS has one folder, and lists it at no cost.
type listedFS struct{ entries []fs.DirEntry }

func (listedFS) Open(string) (fs.File, error)            { return fstest.MapFS{}.Open(".") }
func (l listedFS) ReadDir(string) ([]fs.DirEntry, error) { return l.entries, nil }

func BenchmarkLoad(b *testing.B) {
	const pairs = 100_000
	for _, layout := range [][2]string{{"%d.in", "%d.ans"}, {"%d", "%d.a"}, {"input%d.txt", "output%d.txt"}} {
		b.Run(fmt.Sprintf(layout[0], 1), func(b *testing.B) {
			folder := files{}
			for i := range pairs {
				folder[fmt.Sprintf(layout[0], i)] = ""
				folder[fmt.Sprintf(layout[1], i)] = ""
			}
			entries, _ := folder.fs().ReadDir(".")
			b.ReportAllocs()
			for b.Loop() {
				if cases, err := loadPaths(listedFS{entries}, nil, "c"); err != nil || len(cases) != pairs {
					b.Fatalf("got %d cases, %v", len(cases), err)
				}
			}
		})
	}
}
