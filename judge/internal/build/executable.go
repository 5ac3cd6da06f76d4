package build

import (
	"bytes"
	"debug/elf"

	"github.com/gavel/gavel/judge/internal/language"
)

// IsProgram reports whether a file that begins so can be run as it is.
func IsProgram(head []byte) bool {
	return language.IsExecutable(head) || bytes.HasPrefix(head, []byte("#!"))
}

// declaredSize is the memory that a program's file asks for, touched or not.
func declaredSize(content []byte) int64 {
	f, err := elf.NewFile(bytes.NewReader(content))
	if err != nil {
		return 0
	}
	var size int64
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_LOAD {
			size += int64(segment.Memsz)
		}
	}
	return size
}
