package check

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// ErrNoValue means that a class solution ended without returning.
var ErrNoValue = errors.New("exited without returning a value")

// Value compares what a class solution's driver sent with the expected value.
func Value(rule result.Checker, t model.Type, returned, answer io.Reader) (*Difference, error) {
	var gotHead, wantHead head
	c := valueComparison{rule, harness.NewDecoder(io.TeeReader(returned, &gotHead)), harness.NewDecoder(io.TeeReader(answer, &wantHead))}
	unfit, isValue := c.got.Reply()
	var place, fault string
	if isValue && rule.AnyOrder > 0 {
		place, fault = c.compareInAnyOrder(t)
	} else if isValue {
		place, fault = c.compare(t)
	}
	switch {
	case c.want.Err() != nil:
		return nil, c.want.Err()
	case c.got.Err() != nil:
		return nil, ErrNoValue
	case isValue && fault == "":
		return nil, nil
	}
	c.got.Discard(headSize)
	c.want.Discard(headSize)
	d := &Difference{Detail: result.Detail{Expected: harness.Format(t, harness.NewDecoder(&wantHead)), Got: unfit}}
	if !isValue {
		d.Message = Unfit(unfit, t).Message
		return d, nil
	}
	got := harness.NewDecoder(&gotHead)
	got.Reply()
	d.Detail.Got = harness.Format(t, got)
	d.Message = fault
	if place != "" {
		d.Message = fmt.Sprintf("at %s: %s", place, fault)
	}
	return d, nil
}

// AnyValue checks only that the solution returned a value of type t.
func AnyValue(t model.Type, returned io.Reader) (*Difference, error) {
	d := harness.NewDecoder(returned)
	unfit, isValue := d.Reply()
	if isValue {
		harness.Format(t, d)
	}
	switch {
	case d.Err() != nil:
		return nil, ErrNoValue
	case !isValue:
		return Unfit(unfit, t), nil
	}
	return nil, nil
}

// Unfit returns the Difference for a solution that returned a value of the wrong type.
func Unfit(description string, t model.Type) *Difference {
	if description == harness.Cycle || description == harness.HugeTree {
		return &Difference{Message: "returned " + description}
	}
	return &Difference{Message: fmt.Sprintf("returned %s, which is not of type %s", description, harness.Notation.TypeName(t))}
}

const headSize = 32 << 10

// A head keeps the beginning of a stream, to be shown if the value is wrong.
type head struct{ bytes.Buffer }

func (h *head) Write(p []byte) (int, error) {
	h.Buffer.Write(p[:min(len(p), headSize-h.Len())])
	return len(p), nil
}

type valueComparison struct {
	result.Checker
	got, want *harness.Decoder
}

// compare returns the indices of the first difference and its description. fault is "" if the values agree.
func (c *valueComparison) compare(t model.Type) (place, fault string) {
	if t.IsNode() {
		return c.compareNodes()
	}
	if t.Depth > 0 {
		got, want := c.got.Int(), c.want.Int()
		if got != want {
			return "", fmt.Sprintf("expected an array of length %d, got one of length %d", want, got)
		}
		for i := range want {
			if place, fault := c.compare(t.Elem()); fault != "" {
				return fmt.Sprintf("[%d]%s", i, place), fault
			}
		}
		return "", ""
	}
	got, want := c.got.Scalar(t.Scalar), c.want.Scalar(t.Scalar)
	same := got == want
	remark := ""
	switch want := want.(type) {
	case float64:
		if same = toleranceOf(c.Checker).admits(got.(float64), want); !same {
			remark = toleranceOf(c.Checker).miss(got.(float64), want)
		}
	case string:
		same = same || c.differOnlyInCase(got.(string), want)
	case byte:
		same = same || c.differOnlyInCase(string([]byte{got.(byte)}), string([]byte{want}))
	}
	if same {
		return "", ""
	}
	if want, isString := want.(string); isString {
		got := got.(string)
		at := commonPrefix([]byte(got), []byte(want))
		return "", fmt.Sprintf("expected %q, got %q", around([]byte(want), at, 40, 40), around([]byte(got), at, 40, 40))
	}
	return "", fmt.Sprintf("expected %s, got %s%s", harness.Literal(want), harness.Literal(got), remark)
}

// compareNodes is compare for a list or a tree. It reports a differing item before a differing length, since for a
// tree that helps more.
func (c *valueComparison) compareNodes() (place, fault string) {
	gotLength, wantLength := c.got.Int(), c.want.Int()
	for i := range min(gotLength, wantLength) {
		if got, want := c.got.Node(), c.want.Node(); got != want {
			return fmt.Sprintf("[%d]", i), fmt.Sprintf("expected %s, got %s", harness.Literal(want), harness.Literal(got))
		}
	}
	if gotLength != wantLength {
		return "", fmt.Sprintf("expected %s, got %d", text.Count(int(wantLength), "item"), gotLength)
	}
	return "", ""
}

// differOnlyInCase reports whether the checker ignores case, and two texts are the same but for that.
func (c *valueComparison) differOnlyInCase(got, want string) bool {
	if !c.IgnoreCase {
		return false
	}
	// EqualFold takes every invalid byte for the same character.
	if !c.ASCIICase && utf8.ValidString(got) && utf8.ValidString(want) {
		return strings.EqualFold(got, want)
	}
	return lowerASCII(got) == lowerASCII(want)
}
