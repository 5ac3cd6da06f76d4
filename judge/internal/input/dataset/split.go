package dataset

import (
	"bytes"
	"strings"

	"github.com/gavel/gavel/judge/internal/jsonscan"
)

// split returns the values between two brackets, which the separators must part in turn. No value is empty.
func split(data []byte, opening, closing byte, separators string) (parts [][]byte, ok bool) {
	if len(data) < 2 || data[0] != opening || data[len(data)-1] != closing {
		return nil, false
	}
	rest := bytes.TrimLeft(data[1:], jsonscan.Space)
	if len(rest) == 1 {
		return nil, true
	}
	for {
		length, ended := new(jsonscan.Scanner).Scan(rest)
		if !ended || length == 0 || length == len(rest) {
			return nil, false
		}
		separator := separators[len(parts)%len(separators)]
		parts = append(parts, rest[:length])
		rest = bytes.TrimLeft(rest[length:], jsonscan.Space)
		if len(rest) == 1 && len(parts)%len(separators) == 0 {
			return parts, true
		}
		if rest[0] != separator {
			return nil, false
		}
		rest = bytes.TrimLeft(rest[1:], jsonscan.Space)
	}
}

// withoutSpace copies valid JSON without the white space between its values.
func withoutSpace(data []byte) []byte {
	compact := make([]byte, 0, len(data))
	for len(data) > 0 {
		length := 1
		if data[0] == '"' {
			length, _ = new(jsonscan.Scanner).Scan(data)
		}
		if strings.IndexByte(jsonscan.Space, data[0]) < 0 {
			compact = append(compact, data[:length]...)
		}
		data = data[length:]
	}
	return compact
}
