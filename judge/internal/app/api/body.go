package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/app/web"
	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// maxHeld bounds the bytes of all the bodies of the requests under way.
const maxHeld = 2 * model.GB

var errFull = errors.New("too many bytes of requests are under way; try again in a moment")

// A countedBody adds what it has read to the server's total. So an upload that stalls holds only what it has sent.
type countedBody struct {
	io.ReadCloser
	total *atomic.Int64
	own   int64
}

func (b *countedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.own += int64(n)
	if b.total.Add(int64(n)) > maxHeld {
		return n, errFull
	}
	return n, err
}

// readBody has refused the request if it returns false.
func readBody(w http.ResponseWriter, r *http.Request, counted *countedBody, most int64) ([]byte, bool) {
	body, err := web.ReadAtMost(w, counted, most)
	_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLarge:
		refuse(w, r, http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %s; send less", model.FormatSize(most)))
	case errors.Is(err, errFull):
		refuseForNow(w, r, err)
	case err != nil:
		refuse(w, r, http.StatusBadRequest, errors.New("the body ended early, or took over a minute to arrive; send it again"))
	}
	return body, err == nil
}

// asWritten is JSON text that is passed on unchanged, since it may hold Python's NaN and Infinity.
type asWritten []byte

// discardBody reads what is left of a body, for a few seconds at most. Many clients read no
// answer until they have sent everything, and would see only a broken connection.
func discardBody(w http.ResponseWriter, r *http.Request) {
	http.NewResponseController(w).SetReadDeadline(time.Now().Add(5 * time.Second))
	io.Copy(io.Discard, r.Body)
}

// A field is one key of a request's object.
type field struct {
	into     any
	want     string // what its value must be
	required bool
}

// decode reads a JSON object into some fields. A null is the same as no value. Unless strict, it ignores other keys.
func decode(body []byte, strict bool, fields map[string]field) error {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if !utf8.Valid(body) {
		return model.FieldErrorf("", "the body is not UTF-8; send it as UTF-8")
	}
	values := map[string][]byte{}
	if check.IsJSON(string(body)) {
		values = maps.Collect(dataset.FieldsOf(bytes.TrimSpace(body)))
	}
	if len(values) == 0 {
		var repeated map[string]json.RawMessage
		err := json.Unmarshal(body, &repeated)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return model.FieldErrorf("", "the body is not JSON: %v, at byte %d; send one object", err, syntax.Offset)
		}
		if err != nil || len(repeated) > 0 {
			return model.FieldErrorf("", "the body is not a JSON object with each field once; send one")
		}
	}
	known := slices.Sorted(maps.Keys(fields))
	for key := range values {
		if strict && !slices.Contains(known, key) {
			key = text.Clip(key, 40)
			return model.FieldErrorf(key, "there is no such field; %s", text.Suggest(key, known))
		}
	}
	for _, key := range known {
		f := fields[key]
		value := values[key]
		absent := value == nil || string(value) == "null"
		if absent && f.required {
			return model.FieldErrorf(key, "it is missing; give %s", f.want)
		}
		if written, ok := f.into.(*asWritten); ok {
			*written = value
		} else if !absent && json.Unmarshal(value, f.into) != nil {
			return model.FieldErrorf(key, "it is of the wrong type; give %s", f.want)
		}
	}
	return nil
}
