package model

import (
	"errors"
	"io"
	"strconv"
	"sync/atomic"

	"github.com/gavel/gavel/judge/result"
)

// DefaultSize is the SIZE that a generator is given at most, unless the user names one.
const DefaultSize = 100

// Generated is the input that a problem's generator makes from a seed, or the reference's answer to that input.
// It has no content until an engine has set it.
type Generated struct {
	Seed int64
	Size int

	content atomic.Pointer[Bytes]
}

var errNotGenerated = errors.New("the case has not been generated")

// Set stores the input's content. Only the first call counts, so that callers who share a problem judge the same input.
func (g *Generated) Set(content Bytes) { g.content.CompareAndSwap(nil, &content) }

// IsSet reports whether Set has been called.
func (g *Generated) IsSet() bool { return g.content.Load() != nil }

// Open implements Blob.
func (g *Generated) Open() (io.ReadCloser, error) {
	if !g.IsSet() {
		return nil, errNotGenerated
	}
	return g.content.Load().Open()
}

// Digest implements Blob.
func (g *Generated) Digest() (Digest, error) {
	if !g.IsSet() {
		return Digest{}, errNotGenerated
	}
	return g.content.Load().Digest()
}

// AtCoder's generator is given a file of seeds, and numbers its inputs by their lines in it.
var ahcGeneratorFiles = result.Files{Input: "seeds.txt", Output: "in/0000.txt"}

// ForGenerator returns the problem for which p's generator is built and run.
func (p *Problem) ForGenerator() *Problem {
	tools := p.ForTools()
	if p.GeneratorConvention == result.AHC {
		tools.Files = ahcGeneratorFiles
	}
	return tools
}

// GeneratorCase is the run of the problem's generator that makes one input.
func (p *Problem) GeneratorCase(seed int64, size int) Case {
	written := strconv.FormatInt(seed, 10)
	if p.GeneratorConvention == result.AHC {
		return Case{Input: Text(written + "\n"), Args: []string{ahcGeneratorFiles.Input}}
	}
	return Case{Input: Bytes(nil), Args: []string{written, strconv.Itoa(size)}}
}
