package harness

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// The wire format carries values between the judge and a driver. Every scalar
// but a string is one big-endian 64-bit word: a double as its bits, a bool as 0
// or 1, a char as its code. A string is a word for its length, then its UTF-8;
// an array is a word for its length, then its elements. Nothing is escaped, so
// nothing can be lost. Lists and trees are arrays: see nodes.go.
//
// A driver reads the arguments from stdin. It replies on descriptor 3 with the
// word 0 and the value, or with the word 1 and a string that describes
// something which is not of the method's type.

// Plain is a scalar written without quotes in YAML. What it means depends on
// the type that is wanted: 007 is a number, or a string of three characters.
type Plain string

// EncodeArgs converts arguments, as encoding/json gives them with UseNumber.
func EncodeArgs(sig *model.Signature, args any) ([]byte, error) {
	list, ok := args.([]any)
	if !ok {
		return nil, fmt.Errorf("args is %s; write a list with one item for each parameter", describe(args))
	}
	if len(list) != len(sig.Params) {
		return nil, fmt.Errorf("args has %s, but `%s` takes %d; write one item for each parameter, an array as a list inside the list",
			text.Count(len(list), "item"), Notation.Declaration(sig), len(sig.Params))
	}
	var wire []byte
	for i, p := range sig.Params {
		var err error
		if wire, err = convert(wire, p.Type, list[i]); err != nil {
			return nil, fmt.Errorf("argument %s%w", p.Name, err)
		}
	}
	return wire, nil
}

// EncodeExpected converts a case's expected value.
func EncodeExpected(sig *model.Signature, expected any) ([]byte, error) {
	wire, err := convert(nil, sig.Returns, expected)
	if err != nil {
		return nil, fmt.Errorf("expected%w", err)
	}
	return wire, nil
}

// AppendValue is the inverse of Decoder.Value.
func AppendValue(wire []byte, value any) []byte {
	switch value := value.(type) {
	case []any:
		wire = appendWord(wire, int64(len(value)))
		for _, item := range value {
			wire = AppendValue(wire, item)
		}
		return wire
	case nil:
		return appendWord(wire, nullWord)
	case string:
		return append(appendWord(wire, int64(len(value))), value...)
	case float64:
		return appendWord(wire, int64(math.Float64bits(value)))
	case byte:
		return appendWord(wire, int64(value))
	case bool:
		if value {
			return appendWord(wire, 1)
		}
		return appendWord(wire, 0)
	}
	return appendWord(wire, value.(int64))
}

func appendWord(wire []byte, word int64) []byte {
	return binary.BigEndian.AppendUint64(wire, uint64(word))
}

// convert appends a value of type t to wire. Its error is worded to follow the value's name: "[2] is null, ...".
func convert(wire []byte, t model.Type, value any) ([]byte, error) {
	misfit := func(cure string) ([]byte, error) {
		return nil, fmt.Errorf(" is %s, but its type is %s; %s", describe(value), Notation.TypeName(t), cure)
	}
	if t.IsSequence() {
		list, ok := value.([]any)
		isNullNode := value == nil && t.IsNode()
		if !ok && !isNullNode {
			return misfit("write a list in [ ]")
		}
		if t.IsNode() {
			return convertNodes(wire, t, list)
		}
		wire = appendWord(wire, int64(len(list)))
		for i, item := range list {
			var err error
			if wire, err = convert(wire, t.Elem(), item); err != nil {
				return nil, fmt.Errorf("[%d]%w", i, err)
			}
		}
		return wire, nil
	}

	var quoted, bare string
	isText := false
	switch value := value.(type) {
	case string:
		quoted = value
		isText = true
	case Plain:
		quoted = string(value)
		bare = string(value)
		isText = true
	case json.Number:
		bare = string(value)
	case bool:
		bare = strconv.FormatBool(value)
	}
	switch t.Scalar {
	case model.Int, model.Long:
		n, err := strconv.ParseInt(bare, 10, 64)
		if errors.Is(err, strconv.ErrRange) {
			return misfit("it does not fit in 64 bits")
		}
		if err != nil {
			return misfit("write a whole number in digits, without quotes")
		}
		if t.Scalar == model.Int && !t.Loose && int64(int32(n)) != n {
			return misfit("it does not fit in 32 bits, so use long long in the signature")
		}
		return appendWord(wire, n), nil
	case model.Double:
		x, err := strconv.ParseFloat(bare, 64)
		if err != nil || strings.Trim(bare, "+-.0123456789eE") != "" {
			return misfit("write a finite number, without quotes")
		}
		return AppendValue(wire, x), nil
	case model.Bool:
		switch strings.ToLower(bare) {
		case "true":
			return appendWord(wire, 1), nil
		case "false":
			return appendWord(wire, 0), nil
		}
		return misfit("write true or false")
	case model.Char:
		if len(quoted) != 1 || quoted[0] >= utf8.RuneSelf {
			return misfit("write one ASCII character in quotes")
		}
		return appendWord(wire, int64(quoted[0])), nil
	}
	if !isText {
		return misfit("write text in quotes")
	}
	return AppendValue(wire, quoted), nil
}

func describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case []any:
		return "a list"
	case map[string]any:
		return "a mapping"
	case string:
		return strconv.Quote(text.Clip(value, 40))
	}
	return text.Clip(fmt.Sprint(value), 40)
}

// TextOf reads a scalar as text. It takes a number as it was written: 1.50 stays 1.50.
func TextOf(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case Plain:
		return string(value), true
	case json.Number:
		return string(value), true
	}
	return "", false
}
