package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

const entryText = "text"

// stored describes an entry that holds entryText.
func stored(name string) zip.FileHeader {
	size := uint64(len(entryText))
	return zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte(entryText)), CompressedSize64: size, UncompressedSize64: size}
}

// zipOf writes the headers as they are, true or not.
func zipOf(t testing.TB, headers ...zip.FileHeader) files {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, header := range headers {
		content, err := w.CreateRaw(&header)
		if err == nil {
			_, err = content.Write([]byte(entryText[:header.CompressedSize64]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return files{"z.zip": b.String()}
}

func TestZipNamesFromOtherTools(t *testing.T) {
	project := zipOf(t, zip.FileHeader{Name: "./"}, zip.FileHeader{Name: `a\`}, stored(`a\1.in`), stored("./a//1.ans"),
		zip.FileHeader{Name: "a/"}, stored("\x82.in"), stored("é.ans"))
	fsys, err := OpenZip(project.fs(), "z.zip")
	if err == nil {
		err = fstest.TestFS(fsys, "a/1.in", "a/1.ans", "é.in", "é.ans")
	}
	if got, want := loadEntry(project, "z.zip"), "a/1=text,text é=text,text"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestZipRefusals(t *testing.T) {
	link, locked, lzma, large := stored("link"), stored("locked"), stored("lzma"), stored("large")
	link.SetMode(fs.ModeSymlink)
	locked.Flags = 1
	lzma.Method = 14
	large.UncompressedSize64 = maxZipUnpacked
	for want, header := range map[string]zip.FileHeader{
		`the entry "/1.in" has an absolute path`:                     stored("/1.in"),
		`the entry "C:\\1.in" has an absolute path`:                  stored(`C:\1.in`),
		`the entry "a\\..\\..\\1.in" climbs out`:                     stored(`a\..\..\1.in`),
		`the entry "link" is a link`:                                 link,
		`the entry "a\\first" is there twice`:                        stored(`a\first`),
		`the entry "a" is there twice`:                               stored("a"),
		`the entry "a/first/1" is inside "a/first", which is a file`: stored("a/first/1"),
		`the entry "." has no name`:                                  stored("."),
		`the entry "locked" is encrypted`:                            locked,
		`the entry "lzma" is compressed with LZMA`:                   lzma,
		`has a name of more than 1024 bytes`:                         stored(strings.Repeat("a/", 600) + "b"),
		`it unpacks to more than 16 GB`:                              large,
	} {
		if _, err := OpenZip(zipOf(t, stored("a/first"), header).fs(), "z.zip"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAZipWithTooManyEntries(t *testing.T) {
	folder := &zip.File{FileHeader: zip.FileHeader{Name: "a/"}}
	entries := make([]*zip.File, maxZipEntries+1)
	for i := range entries {
		entries[i] = folder
	}
	if err := validateEntries(entries); err != errManyEntries {
		t.Errorf("got %v", err)
	}
}

func TestAZipEntryThatIsNotAsDeclared(t *testing.T) {
	longer, shorter, altered := stored("1.in"), stored("1.in"), stored("1.in")
	longer.UncompressedSize64 = 2
	shorter.UncompressedSize64 = 9
	altered.CRC32 = 1
	for _, header := range []zip.FileHeader{longer, shorter, altered} {
		if got, want := loadEntry(zipOf(t, header, stored("1.ans")), "z.zip"), "z.zip/1.in: "+errDamaged.Error(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// A countingFS knows how many of its files are open.
type countingFS struct {
	fsys fs.FS
	open int
}

type countedFile struct {
	fs.File
	from *countingFS
}

func (c *countingFS) Open(name string) (fs.File, error) {
	f, err := c.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	c.open++
	return countedFile{f, c}, nil
}

func (f countedFile) Read([]byte) (int, error) { return 0, errors.New("read in order") }

func (f countedFile) ReadAt(p []byte, offset int64) (int, error) {
	return f.File.(io.ReaderAt).ReadAt(p, offset)
}

func (f countedFile) Close() error {
	f.from.open--
	return f.File.Close()
}

func TestAZipIsReadInPlaceAndNotLeftOpen(t *testing.T) {
	project := zipOf(t, stored("1.in"), stored("1.ans")).fs()
	counting := &countingFS{fsys: project}
	cases, err := loadPaths(counting, nil, "z.zip")
	if got := describe(cases, err); got != "1=text,text" || counting.open != 0 {
		t.Fatalf("got %s, with %d files open", got, counting.open)
	}
	project["z.zip"].Data = []byte("another")
	if _, err := read(cases[0].Input); !errors.Is(err, errChanged) || counting.open != 0 {
		t.Errorf("got %v, with %d files open", err, counting.open)
	}
}

func TestAZipInsideAZip(t *testing.T) {
	outer, err := OpenZip(files{"outer.zip": zipOf(t, stored("1.in"), stored("1.ans")).zip(t)}.fs(), "outer.zip")
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(loadPaths(outer, nil, "z.zip")); got != "1=text,text" {
		t.Errorf("got %s", got)
	}
}
