package check

import (
	"encoding/json"
	"iter"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/jsonscan"
	"github.com/gavel/gavel/judge/internal/text"
)

// A jsonValue is the text of one valid value, without space around it. It is read in place, so that
// a long one takes no more memory than its text. Beyond JSON, it may hold NaN, Infinity and
// -Infinity, which encoding/json refuses, and any scalar as a key.
type jsonValue string

// IsJSON reports whether a text is one value as Python's json module writes it.
func IsJSON(text string) bool {
	_, valid := parseJSON(text)
	return valid
}

func parseJSON(text string) (value jsonValue, valid bool) {
	value, rest := cutValue(text, 0)
	return value, value != "" && rest == ""
}

// cutValue splits off the JSON value at the start of text, or "" if there is none. rest has no leading white space.
func cutValue(text string, depth int) (value jsonValue, rest string) {
	const deepest = 10000
	text = strings.TrimLeft(text, jsonscan.Space)
	size := 0
	switch {
	case text == "" || depth > deepest:
	case text[0] == '[':
		size = containerSize(text, "]", ",", depth)
	case text[0] == '{':
		size = containerSize(text, "}", ":,", depth)
	default:
		size = scalarSize(text)
	}
	return jsonValue(text[:size]), strings.TrimLeft(text[size:], jsonscan.Space)
}

// containerSize returns the length of the list or map at the start of text, or 0 if it is not valid. separators holds
// the characters that must follow its items, in rotation.
func containerSize(text, closer, separators string, depth int) int {
	rest := strings.TrimLeft(text[1:], jsonscan.Space)
	if strings.HasPrefix(rest, closer) {
		return len(text) - len(rest) + 1
	}
	for i := 0; ; i++ {
		var item jsonValue
		item, rest = cutValue(rest, depth+1)
		separator := separators[i%len(separators)]
		switch {
		case item == "" || rest == "":
			return 0
		case separator == ',' && strings.HasPrefix(rest, closer):
			return len(text) - len(rest) + 1
		case rest[0] != separator:
			return 0
		}
		rest = rest[1:]
	}
}

func scalarSize(text string) int {
	word := text[:jsonscan.Length(text)]
	if word == "NaN" || word == "Infinity" || word == "-Infinity" || json.Valid([]byte(word)) {
		return len(word)
	}
	return 0
}

func (v jsonValue) isList() bool { return v[0] == '[' }

func (v jsonValue) isMap() bool { return v[0] == '{' }

func (v jsonValue) isString() bool { return v[0] == '"' }

// isNumber counts true and false as numbers, as Python does.
func (v jsonValue) isNumber() bool { return !v.isList() && !v.isMap() && !v.isString() && v != "null" }

func (v jsonValue) isFloat() bool {
	return v.isNumber() && v != "true" && v != "false" && strings.ContainsAny(string(v), ".eEIN")
}

// next cuts the first item from the rest of a list or a map, which starts with a bracket or a separator.
func (v jsonValue) next() (item, rest jsonValue) {
	text := strings.TrimLeft(string(v[1:]), jsonscan.Space)
	size := jsonscan.Length(text)
	return jsonValue(text[:size]), jsonValue(strings.TrimLeft(text[size:], jsonscan.Space))
}

func (v jsonValue) length() int {
	count := 0
	for item, rest := v.next(); item != ""; item, rest = rest.next() {
		count++
	}
	return count
}

func (v jsonValue) pairs() iter.Seq2[jsonValue, jsonValue] {
	return func(yield func(key, value jsonValue) bool) {
		for key, rest := v.next(); key != ""; key, rest = rest.next() {
			var value jsonValue
			value, rest = rest.next()
			if !yield(key, value) {
				return
			}
		}
	}
}

func (v jsonValue) float() float64 {
	number, _ := strconv.ParseFloat(v.canonical(), 64) // One that is too large is an infinity.
	return number
}

// canonical returns a string that is the same for scalars that Python finds equal, and for two NaNs.
func (v jsonValue) canonical() string {
	switch {
	case v.isString():
		return `"` + v.decoded()
	case v == "true":
		return "1"
	case v == "false", v == "-0":
		return "0"
	case v.isFloat() && v != "NaN":
		number, _ := strconv.ParseFloat(string(v), 64)
		if whole, accuracy := big.NewFloat(number).Int(nil); whole != nil && accuracy == big.Exact {
			return whole.String()
		}
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return string(v)
}

// decoded gives a string's characters. Package json makes one character of all lone surrogates, which Python
// tells apart, so where there may be one, a second reading follows in which they are spelt out.
func (v jsonValue) decoded() string {
	var plain, spelt string
	json.Unmarshal([]byte(v), &plain) // It is valid.
	if !strings.ContainsRune(plain, utf8.RuneError) {
		return plain
	}
	const lone = `\ud800`
	escapes := text.Pattern(`(?i)\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..|\\.`)
	quoted := escapes.ReplaceAllStringFunc(string(v), func(escape string) string {
		if len(escape) == len(lone) {
			return `\` + strings.ToLower(escape)
		}
		return escape
	})
	json.Unmarshal([]byte(quoted), &spelt)
	return plain + "\xff" + spelt
}
