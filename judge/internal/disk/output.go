package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// An Output is a file that a flag asks a command to write. The path - is stdout.
type Output struct {
	Flag, Path string
	// MayReplace reports whether a file that is there and not empty is an earlier output of the same kind.
	MayReplace func(*os.File) bool
	// Refusal continues "would overwrite FILE, which" for one that is not.
	Refusal string
}

// CheckOutputs refuses, before a long run would, each output that cannot be written or would destroy something. inputs are
// the paths that the command reads. It gives an error, or nil, for each output.
func CheckOutputs(outputs []Output, inputs []string) []error {
	faults := make([]error, len(outputs))
	for i, o := range outputs {
		earlier := slices.IndexFunc(outputs[:i], func(other Output) bool { return other.isAt(o.Path) })
		target := o.Path
		if target == "-" {
			target = "/dev/stdout"
		}
		isRead := func(input string) bool {
			hasSameName := input != "" && input != "-" && input != os.DevNull && filepath.Clean(input) == filepath.Clean(o.Path)
			return hasSameName || isSameFile(input, target)
		}
		switch {
		case earlier >= 0:
			faults[i] = fmt.Errorf("--%s and --%s both write to %s; give each its own file", outputs[earlier].Flag, o.Flag, o.Path)
		case slices.ContainsFunc(inputs, isRead):
			faults[i] = fmt.Errorf("--%s would overwrite %s, which this command reads; name another file", o.Flag, o.Path)
		case o.Path != "-":
			faults[i] = o.check()
		}
	}
	return faults
}

func (o Output) isAt(path string) bool {
	own, _ := filepath.Abs(o.Path)
	other, _ := filepath.Abs(path)
	return own == other || isSameFile(own, other)
}

// isSameFile holds only for regular files, since a terminal may be both read and written.
func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

func (o Output) check() error {
	info, err := os.Stat(o.Path)
	exists := err == nil
	switch {
	case o.Path == "", exists && info.IsDir():
		return fmt.Errorf("--%s: %q is not a file; name one, or - for stdout", o.Flag, o.Path)
	case exists && !info.Mode().IsRegular():
		return nil
	case exists && info.Size() > 0 && !o.isEarlierOutput():
		return fmt.Errorf("--%s would overwrite %s, which %s", o.Flag, o.Path, o.Refusal)
	}
	if err := unix.Access(filepath.Dir(o.Path), unix.W_OK); err != nil {
		return fmt.Errorf("--%s: cannot write in %s: %w", o.Flag, filepath.Dir(o.Path), err)
	}
	return nil
}

func (o Output) isEarlierOutput() bool {
	file, err := os.Open(o.Path)
	if err != nil {
		return false
	}
	defer file.Close()
	return o.MayReplace(file)
}
