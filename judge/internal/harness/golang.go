package harness

import (
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// addGoDriver keeps the driver's work in a package of its own, where the
// contestant's names cannot shadow built-ins such as len.
func addGoDriver(u *Unit, sig *model.Signature) {
	codec := func(t model.Type) string {
		return strings.Repeat(DriverMark+".Array(", t.Depth) + DriverMark + "." + kindNames[t.Kind] + strings.Repeat(")", t.Depth)
	}
	args := mapParams(sig, func(_ int, t model.Type) string { return codec(t) + ".Get()" })
	main := DriverMark + ".go"
	u.Compile = append(u.Compile, main)
	u.Files[u.Own] = renameMain(u.Files[u.Own])
	u.Files[DriverMark+"/driver.go"] = []byte(driverText("godriver/driver.go"))
	u.Files[main] = fmt.Appendf(nil, "package main\n\nimport %[1]s \"gavel/%s/%[1]s\"\n\nfunc main() { %[3]s.Reply(%s(%s)) }\n",
		DriverMark, SourceDir, codec(sig.Returns), MethodName(model.Go, sig), args)
}

// renameMain sets the contestant's own main aside, without moving a column.
func renameMain(source []byte) []byte {
	renamed := slices.Clone(source)
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	for previous := token.ILLEGAL; previous != token.EOF; {
		pos, kind, name := s.Scan()
		if kind == token.IDENT && name == "main" && previous != token.PACKAGE {
			copy(renamed[file.Offset(pos):], "mAIN")
		}
		previous = kind
	}
	return renamed
}
