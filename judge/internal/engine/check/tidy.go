package check

import (
	"io"

	"github.com/gavel/gavel/judge/result"

	"golang.org/x/text/transform"
)

// tidied takes from a text the white space that a checker disregards beyond the ends of lines.
func tidied(rule result.Checker, text io.Reader) io.Reader {
	if !rule.IgnoreSpacing && !rule.IgnoreBlankLines {
		return text
	}
	return transform.NewReader(text, &tidier{rule: rule})
}

// A tidier holds white space back until it knows what follows.
type tidier struct {
	transform.NopResetter
	rule    result.Checker
	held    []byte
	hasWord bool // on this line
}

// Transform implements transform.Transformer.
func (t *tidier) Transform(dst, src []byte, _ bool) (written, read int, err error) {
	for ; read < len(src); read++ {
		b := src[read]
		if b != '\n' && isSpace(int(b)) {
			t.hold(b)
			continue
		}
		if b == '\n' {
			t.held = t.held[:0]
		}
		copied := copy(dst[written:], t.held)
		written += copied
		t.held = t.held[copied:]
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		isBlankLine := b == '\n' && !t.hasWord
		if !isBlankLine || !t.rule.IgnoreBlankLines {
			dst[written] = b
			written++
		}
		t.hasWord = b != '\n'
	}
	return written, read, nil
}

func (t *tidier) hold(space byte) {
	switch {
	case !t.rule.IgnoreSpacing:
		t.held = append(t.held, space)
	case t.hasWord:
		t.held = append(t.held[:0], ' ')
	}
}
