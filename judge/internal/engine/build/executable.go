package build

import (
	"bytes"
	"debug/elf"

	"github.com/gavel/gavel/judge/internal/engine/language"
)

// IsProgram reports whether head is the start of an executable or of a script with a #! line.
func IsProgram(head []byte) bool {
	return language.IsExecutable(head) || bytes.HasPrefix(head, []byte("#!"))
}

// declaredSize is the total size in memory of an ELF file's segments, including pages that the program never touches.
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
