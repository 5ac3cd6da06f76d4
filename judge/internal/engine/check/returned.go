package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// ErrUnfinished means that a test program exited without proof that its tests ran to their end.
var ErrUnfinished = errors.New("exited before the tests ran to their end")

// The reply of a call problem's driver starts with one of these.
const (
	ValueMark = '=' // JSON follows
	unfitMark = '!' // the text of a value that JSON cannot hold follows
)

// Returned compares the reply of a call problem's driver with an answer in JSON, by Python's equality,
// except that NaN equals NaN. answer is nil if any value will do.
func Returned(rule result.Checker, call model.Call, output, answer io.Reader) (*Difference, error) {
	var reply, written strings.Builder
	if _, err := io.Copy(&reply, output); err != nil {
		return nil, err
	}
	if reply.Len() == 0 {
		return nil, ErrNoValue
	}
	mark := reply.String()[0]
	returned := reply.String()[1:]
	got, valid := parseJSON(returned)
	isValue := mark == ValueMark && valid
	switch {
	case mark != unfitMark && !isValue:
		return nil, ErrNoValue
	case answer == nil:
		return nil, nil
	}
	if _, err := io.Copy(&written, answer); err != nil {
		return nil, err
	}
	want, valid := parseJSON(written.String())
	if !valid {
		return nil, errors.New("the case's answer is not JSON")
	}
	detail := result.Detail{Expected: text.Valid(text.Clip(string(want), 1000)), Got: text.Valid(text.Clip(returned, 1000))}
	if mark == unfitMark {
		message := fmt.Sprintf("expected %s, got %s, which is no JSON value", want.short(), jsonValue(returned).short())
		return &Difference{Message: message, Detail: detail}, nil
	}
	c := jsonComparison{toleranceOf(rule), call.IntegerKeys}
	place, fault := c.compare(got, want)
	if fault != "" && call.WrappedAnswer && want.isList() && want.length() == 1 {
		inner, _ := want.next()
		if _, innerFault := c.compare(got, inner); innerFault == "" {
			return nil, nil
		}
	}
	var returnedText string
	isBare := call.BareStrings && json.Unmarshal([]byte(returned), &returnedText) == nil && returnedText == string(want)
	switch {
	case fault == "" || isBare:
		return nil, nil
	case place != "":
		fault = fmt.Sprintf("at %s: %s", text.Clip(place, 200), fault)
	}
	return &Difference{Message: fault, Detail: detail}, nil
}

func (v jsonValue) short() string { return text.Clip(string(v), 80) }

type jsonComparison struct {
	tolerance   tolerance
	integerKeys bool
}

// compare returns the path to the first difference and its description. fault is "" if the values agree.
func (c jsonComparison) compare(got, want jsonValue) (place, fault string) {
	note := ""
	switch {
	case got == want:
		return "", ""
	case got.isList() && want.isList():
		return c.compareLists(got, want)
	case got.isMap() && want.isMap():
		return c.compareMaps(got, want)
	case got.canonical() == want.canonical():
		return "", ""
	case c.tolerance != tolerance{} && got.isNumber() && want.isNumber() && eitherIsFloat(got, want):
		if !math.IsInf(want.float(), 0) && c.tolerance.admits(got.float(), want.float()) {
			return "", ""
		}
		note = c.tolerance.miss(got.float(), want.float())
	}
	return "", fmt.Sprintf("expected %s, got %s%s", want.short(), got.short(), note)
}

func eitherIsFloat(a, b jsonValue) bool { return a.isFloat() || b.isFloat() }

func (c jsonComparison) compareLists(got, want jsonValue) (place, fault string) {
	gotItem, gotRest := got.next()
	wantItem, wantRest := want.next()
	for i := 0; gotItem != "" && wantItem != ""; i++ {
		if place, fault := c.compare(gotItem, wantItem); fault != "" {
			return fmt.Sprintf("[%d]%s", i, place), fault
		}
		gotItem, gotRest = gotRest.next()
		wantItem, wantRest = wantRest.next()
	}
	if gotItem != wantItem {
		return "", fmt.Sprintf("expected a list of length %d, got one of length %d", want.length(), got.length())
	}
	return "", ""
}

func (c jsonComparison) compareMaps(got, want jsonValue) (place, fault string) {
	unmatched := map[string]jsonValue{}
	for key, value := range want.pairs() {
		unmatched[c.key(key)] = value
	}
	for key, value := range got.pairs() {
		wanted, found := unmatched[c.key(key)]
		if !found {
			return "", "did not expect the key " + key.short()
		}
		if place, fault := c.compare(value, wanted); fault != "" {
			return fmt.Sprintf("[%s]%s", key.short(), place), fault
		}
		delete(unmatched, c.key(key))
	}
	for key := range want.pairs() {
		if _, missing := unmatched[c.key(key)]; missing {
			return "", "expected the key " + key.short()
		}
	}
	return "", ""
}

func (c jsonComparison) key(key jsonValue) string {
	canonical := key.canonical()
	if !c.integerKeys || !key.isString() {
		return canonical
	}
	digits, negative := strings.CutPrefix(canonical[1:], "-")
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return canonical
	}
	switch digits = strings.TrimLeft(digits, "0"); {
	case digits == "":
		return "0"
	case negative:
		return "-" + digits
	}
	return digits
}
