package topcoder

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
)

// fuzzFile requires that whatever is imported from file can then be judged.
func fuzzFile(f *testing.F, name, file string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		known := knownAs(cutSignature)
		problems, _ := Read(folder("Cut/data/sys/0.out", "[]", file, content), name, known)
		for _, p := range problems {
			sig := known[p.Name]
			if p.Signature != "" {
				var err error
				sig, err = harness.ParseSignature(p.Name, p.Signature)
				if err != nil {
					t.Fatal(err)
				}
			}
			if !fs.ValidPath(p.Files[0].Path) {
				t.Fatalf("the path is %q", p.Files[0].Path)
			}
			decoder := json.NewDecoder(bytes.NewReader(p.Files[0].Data))
			for decoder.UseNumber(); decoder.More(); {
				var c testCase
				if err := decoder.Decode(&c); err != nil {
					t.Fatal(err)
				}
				if _, err := harness.EncodeArgs(sig, c.Args); err != nil {
					t.Fatal(err)
				}
				if _, err := harness.EncodeExpected(sig, c.Expected); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

func FuzzStatement(f *testing.F) {
	fuzzFile(f, "p.txt", "p.txt", sitePaste, sitePage, oneExample("double f(bool[][] a, long b)", "{{true}, {}}\n-1\nReturns: 1E-3"))
}

func FuzzTable(f *testing.F) { fuzzFile(f, "Cut.txt", "Cut.txt", tablePaste, tablePage) }

func FuzzGettc(f *testing.F) {
	fuzzFile(f, "Cut", "Cut/data/sys/0.in", "\"a\",\n'b',\n[1, 2 ]", `""", ", ,, []`)
}

func FuzzGreed(f *testing.F) { fuzzFile(f, "Cut.sample", "Cut.sample", greedSamples) }
