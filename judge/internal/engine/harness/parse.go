package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// ParseArgs reads a class problem's arguments as a person or a generator writes
// them: one JSON list, one after another as in a TopCoder statement, or by name as in a LeetCode example.
func ParseArgs(sig *model.Signature, data []byte) ([]byte, error) {
	wire, listErr := parseList(sig, data)
	if listErr == nil {
		return wire, nil
	}
	if text.Pattern(exampleLabel).Match(data) || len(text.Pattern(exampleName).FindSubmatch(data)[1]) > 0 {
		return ParseExampleInput(sig, data)
	}
	wire, err := parseList(sig, statementToJSON(data))
	if err != nil && bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		err = listErr
	}
	return wire, err
}

func parseList(sig *model.Signature, data []byte) ([]byte, error) {
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	var args any
	err := d.Decode(&args)
	if _, end := d.Token(); err != nil || end != io.EOF || !utf8.Valid(data) {
		return nil, fmt.Errorf("it is not the arguments of `%s`; write them as one JSON list, or one after another as the examples are",
			Notation.Declaration(sig))
	}
	return EncodeArgs(sig, args)
}

func statementToJSON(data []byte) []byte {
	list := []byte("[")
	depth := 0
	for _, token := range text.Pattern(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|[\w.+-]+|\S`).FindAll(data, -1) {
		switch first := token[0]; {
		case first == ',' && depth == 0:
			continue
		case depth == 0 && len(list) > 1:
			list = append(list, ',')
		}
		switch token[0] {
		case '{', '[':
			token = []byte("[")
			depth++
		case '}', ']':
			token = []byte("]")
			depth--
		case '\'':
			if char, err := strconv.Unquote(string(token)); err == nil {
				token, _ = json.Marshal(char)
			}
		}
		list = append(list, token...)
	}
	return append(list, ']')
}
