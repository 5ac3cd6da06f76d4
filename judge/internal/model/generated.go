package model

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync/atomic"

	"github.com/gavel/gavel/judge/result"
)

// DefaultSize is the SIZE that a generator is given at most, unless the user names one.
const DefaultSize = 100

// Generated is an input that a generator makes, or the answer that the problem's reference makes.
// It has no content until an engine has set it.
type Generated struct {
	// Run of the Generator, on these Files, makes an input. All three are zero in an answer.
	Generator *Source
	Run       Case
	Files     result.Files
	// Published, unless zero, is the digest that the content must have.
	Published Digest

	content atomic.Pointer[Remade]
}

// Remade is content that is made again if the cache has lost it. Its digest is known without it.
type Remade interface {
	Blob
	// Fetch does the slow part of Open ahead of it.
	Fetch(ctx context.Context) error
}

var errNotGenerated = errors.New("the case has not been generated")

// Set gives the blob its content.
func (g *Generated) Set(content Remade) { g.content.Store(&content) }

// Content is what Set was given, or nil.
func (g *Generated) Content() Remade {
	if content := g.content.Load(); content != nil {
		return *content
	}
	return nil
}

// Open implements Blob.
func (g *Generated) Open() (io.ReadCloser, error) {
	if g.Content() == nil {
		return nil, errNotGenerated
	}
	return g.Content().Open()
}

// Digest implements Blob.
func (g *Generated) Digest() (Digest, error) {
	switch {
	case g.Published != Digest{}:
		return g.Published, nil
	case g.Content() == nil:
		return Digest{}, errNotGenerated
	}
	return g.Content().Digest()
}

// Generated lists those of the case's input and answer that are.
func (c Case) Generated() (parts []*Generated) {
	for _, blob := range []Blob{c.Input, c.Answer} {
		if part, isGenerated := blob.(*Generated); isGenerated {
			parts = append(parts, part)
		}
	}
	return parts
}

// Fetch makes again what the cache has lost of a generated case.
func (c Case) Fetch(ctx context.Context) error {
	for _, part := range c.Generated() {
		if content := part.Content(); content != nil {
			if err := content.Fetch(ctx); err != nil {
				return err
			}
		}
	}
	return nil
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
