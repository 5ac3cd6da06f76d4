package check

import (
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"
)

// FuzzNumber holds parseNumber to a regular expression and strconv.
func FuzzNumber(f *testing.F) {
	for _, token := range []string{"0", "-1.5", "+.5", "5.", "1e-7", "9999999999999999999", ".0000000000000000001",
		"18446744073709551616", "1e999", "0x1p2", "1_0", "nan", "-", "1.2.3"} {
		f.Add(token)
	}
	f.Fuzz(func(t *testing.T, token string) {
		got, ok := parseNumber([]byte(token))
		want, err := strconv.ParseFloat(token, 64)
		isNumber := err == nil && decimal.MatchString(token)
		isOff := ok && math.Abs(got-want) > 4e-16*math.Abs(want)
		if ok != isNumber || isOff {
			t.Fatalf("got %v, %v; want %v, %v", got, ok, want, isNumber)
		}
	})
}

// FuzzText holds the checker to the naive comparer, however its streams arrive.
func FuzzText(f *testing.F) {
	for _, texts := range [][2]string{
		{"1 2\r\n", "1\n2"}, {"a \n\n", "a"}, {"Yes é", "yES É"}, {"0.9999999 x", "1e0 x"}, {"10", "1 0"}, {"", "\n"}, {"1.5\x00", "1.50"},
		{"\xc3", "\x89"},
		{strings.Repeat("12345  ", 9) + "6", strings.Repeat("12345\n", 9) + "7"},
	} {
		f.Add(texts[0], texts[1], uint8(2))
	}
	rules := []result.Checker{
		byTokens, byLines, exactly, anyCase, {Compare: result.Lines, IgnoreCase: true},
		{Compare: result.Tokens, Tolerance: 3.7e-6}, {Compare: result.Tokens, Tolerance: 3.7e-6, IgnoreCase: true},
	}
	f.Fuzz(func(t *testing.T, output, answer string, chunk uint8) {
		if len(output)+len(answer) >= margin { // a longer number is compared as a word
			return
		}
		for _, rule := range rules {
			whole, err := Text(rule, strings.NewReader(output), strings.NewReader(answer))
			isUnexplained := whole != nil && whole.Message == ""
			if err != nil || isUnexplained {
				t.Fatalf("%+v: got %+v, %v", rule, whole, err)
			}
			sizes := []int{int(chunk) + 1}
			chunked, err := Text(rule, &chunkedReader{text: output, sizes: sizes}, &chunkedReader{text: answer, sizes: sizes})
			if err != nil || !reflect.DeepEqual(whole, chunked) {
				t.Fatalf("%+v: read whole: %+v\nin chunks: %+v, %v", rule, whole, chunked, err)
			}
			got, want := output, answer
			if rule.IgnoreCase {
				// The naive comparer folds only a few letters.
				if strings.ContainsFunc(got+" "+want, func(r rune) bool { return r >= utf8.RuneSelf && r != 'é' && r != 'É' }) {
					continue
				}
				got, want = strings.ToLower(got), strings.ToLower(want)
			}
			if agree := naivelyAgree(rule, got, want); (whole == nil) != agree {
				t.Fatalf("%+v: got %+v; the naive comparer's agreement is %v", rule, whole, agree)
			}
		}
	})
}
