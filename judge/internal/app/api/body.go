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
	"time"
	"unicode/utf8"

	"github.com/gavel/gavel/judge/internal/app/web"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// readBody has refused the request if it returns false.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	body, err := web.ReadBody(w, r)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, r, http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %s; send less", model.FormatSize(web.MaxBody)))
	} else if err != nil {
		refuse(w, r, http.StatusBadRequest, errors.New("the body ended early, or took over a minute to arrive; send it again"))
	}
	return body, err == nil
}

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
	var values map[string]json.RawMessage
	if err := json.Unmarshal(body, &values); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return model.FieldErrorf("", "the body is not JSON: %v, at byte %d; send one object", err, syntax.Offset)
		}
		return model.FieldErrorf("", "the body is not a JSON object; send one")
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
		if !absent && json.Unmarshal(value, f.into) != nil {
			return model.FieldErrorf(key, "it is of the wrong type; give %s", f.want)
		}
	}
	return nil
}
