// Pack writes folders as .tar.gz files whose bytes depend only on the names and
// contents of their files, which the tar and gzip of different systems do not
// promise. It prints their checksums as sha256sum does.
//
//	pack UNIX-TIME FOLDER ...
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: pack UNIX-TIME FOLDER ...")
	}
	seconds, err := strconv.ParseInt(os.Args[1], 10, 64)
	if err != nil {
		log.Fatal(err)
	}
	for _, folder := range os.Args[2:] {
		name := filepath.Base(folder)
		archive, err := pack(os.DirFS(folder), name, time.Unix(seconds, 0))
		if err == nil {
			err = os.WriteFile(folder+".tar.gz", archive, 0o666)
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%x  %s.tar.gz\n", sha256.Sum256(archive), name)
	}
}

// pack lists no folders, so that unpacking into ~/.local leaves the modes of
// those that are there alone.
func pack(files fs.FS, top string, modified time.Time) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		header := &tar.Header{Name: path.Join(top, name), Size: int64(len(data)), Mode: 0o644, ModTime: modified}
		if path.Dir(name) == "bin" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err = archive.Write(data)
		return err
	})
	err = errors.Join(err, archive.Close(), compressed.Close())
	return out.Bytes(), err
}
