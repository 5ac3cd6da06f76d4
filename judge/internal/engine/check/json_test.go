package check

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
)

// FuzzJSON holds the reading of values in place to package json, and to a naive comparison of what that decodes.
func FuzzJSON(f *testing.F) {
	for _, texts := range [][2]string{
		{`[1, true, null, "é", {}, []]`, ` [1.0,1,null,"\u00e9",{ },[ ]]`}, {`{"a": 1, "b": [2]}`, `{"b": [2], "a": 1}`},
		{`[NaN, -Infinity, -0.0]`, `{1: 2, null: "]"}`}, {`9007199254740993`, `9007199254740992.0`}, {`1e999`, `2E999`},
		{`"\\"`, `"\""`}, {`[1,]`, `{"a"}`}, {`[[3]]`, `[3]`}, {`{"a":1}`, `{"a":2,"a":1}`}, {`false`, `-0`},
	} {
		f.Add(texts[0], texts[1])
	}
	f.Fuzz(func(t *testing.T, returned, answer string) {
		for _, text := range []string{returned, answer} {
			// Only a map or one of these words can be beyond JSON.
			mayBeWider := strings.Contains(text, "{") || strings.Contains(text, "NaN") || strings.Contains(text, "Infinity")
			isExcused := IsJSON(text) && mayBeWider
			if IsJSON(text) != json.Valid([]byte(text)) && !isExcused {
				t.Fatalf("IsJSON(%q) is %v", text, IsJSON(text))
			}
		}
		if !IsJSON(returned) || !IsJSON(answer) {
			return
		}
		agree := func(rule result.Checker, call model.Call, returned string) bool {
			d, err := Returned(rule, call, strings.NewReader("="+returned), strings.NewReader(answer))
			isUnexplained := d != nil && d.Message == ""
			if err != nil || isUnexplained {
				t.Fatalf("%s: got %+v, %v", returned, d, err)
			}
			return d == nil
		}
		strictly := agree(result.Checker{}, model.Call{}, returned)
		if !agree(result.Checker{Tolerance: 1e-6}, model.Call{WrappedAnswer: true}, returned) && strictly {
			t.Fatal("the values agree only without leniency")
		}
		if !agree(result.Checker{}, model.Call{IntegerKeys: true}, answer) {
			t.Fatal("the answer differs from itself")
		}
		if !json.Valid([]byte(returned)) || !json.Valid([]byte(answer)) {
			return
		}
		want := decodeJSON(answer)
		// Package json cannot tell lone surrogates apart, and reads each as the replacement character.
		rewritten, _ := json.Marshal(want)
		if strings.Contains(strings.ToLower(answer), `\ud`) && strings.Contains(string(rewritten), "\ufffd") {
			return
		}
		for _, got := range []any{decodeJSON(returned), want} {
			// A driver never writes a key twice, and neither does package json.
			written, _ := json.Marshal(got)
			if equal := equalInPython(got, want); agree(result.Checker{}, model.Call{}, string(written)) != equal {
				t.Fatalf("%s: the naive comparison gives %v", written, equal)
			}
		}
	})
}

func decodeJSON(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	decoder.Decode(&value)
	return value
}

func equalInPython(a, b any) bool {
	switch a := a.(type) {
	case []any:
		b, isList := b.([]any)
		return isList && slices.EqualFunc(a, b, equalInPython)
	case map[string]any:
		b, isMap := b.(map[string]any)
		return isMap && maps.EqualFunc(a, b, equalInPython)
	}
	if x, y := pythonNumber(a), pythonNumber(b); x != nil && y != nil {
		return x.Cmp(y) == 0
	}
	return a == b
}

// pythonNumber is the exact value that Python reads, or nil for what is no number.
func pythonNumber(value any) *big.Float {
	switch value {
	case true:
		return big.NewFloat(1)
	case false:
		return big.NewFloat(0)
	}
	number, isNumber := value.(json.Number)
	if !isNumber {
		return nil
	}
	if whole, isWhole := new(big.Int).SetString(string(number), 10); isWhole {
		return new(big.Float).SetInt(whole)
	}
	rounded, _ := number.Float64()
	return big.NewFloat(rounded)
}
