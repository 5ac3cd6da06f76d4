package judge_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/output/report"
)

// A key that the schema gains needs a manifest of its own beside the first,
// which never changes.
func TestFixturesUseEveryKeyOfAManifest(t *testing.T) {
	t.Parallel()
	s := loadSchema(t, "manifest")
	used := map[*jsonschema.Schema]bool{}
	var mark func(value any, part *jsonschema.Schema)
	mark = func(value any, part *jsonschema.Schema) {
		if part == nil {
			return
		}
		used[part] = true
		part = s.follow(part)
		for _, choice := range part.AnyOf {
			mark(value, choice)
		}
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				mark(item, part.Items)
			}
		case map[string]any:
			for key, inner := range value {
				mark(inner, cmp.Or(part.Properties[key], part.AdditionalProperties))
			}
		}
	}
	for name, manifest := range contentsOf(t, "testdata/v1/*.yaml") {
		var value any
		if err := cmp.Or(yaml.Unmarshal(manifest, &value), s.check(manifest)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		mark(value, s.Schema())
	}

	var demand func(place string, part *jsonschema.Schema)
	demand = func(place string, part *jsonschema.Schema) {
		for key, inner := range part.Properties {
			if !used[inner] {
				t.Errorf("no manifest in testdata/v1 uses %s.%s; add one", place, key)
			}
			demand(place+"."+key, inner)
		}
	}
	demand("manifest", s.Schema())
	for name, definition := range s.Schema().Definitions {
		demand(name, definition)
	}
}

func TestFixturesLoseNoFieldOfAReport(t *testing.T) {
	t.Parallel()
	s := loadSchema(t, "report")
	for name, stored := range contentsOf(t, "testdata/v1/reports/*.json") {
		read, err := report.ReadJSON(name, stored)
		if err != nil {
			t.Fatal(err)
		}
		var written bytes.Buffer
		var before, after any
		err = cmp.Or(s.check(stored), report.WriteJSON(&written, read),
			json.Unmarshal(stored, &before), json.Unmarshal(written.Bytes(), &after))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if err := firstLoss(name, before, after); err != nil {
			t.Error(err)
		}
	}
}

// firstLoss lets objects gain fields, as they may in a later release.
func firstLoss(place string, before, after any) error {
	var loss error
	switch before := before.(type) {
	case nil:
	case map[string]any:
		after, _ := after.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(before)) {
			loss = cmp.Or(loss, firstLoss(place+"."+key, before[key], after[key]))
		}
	case []any:
		after, isList := after.([]any)
		if !isList || len(after) != len(before) {
			return fmt.Errorf("%s was a list of %d, and is now %v", place, len(before), after)
		}
		for i := range before {
			loss = cmp.Or(loss, firstLoss(fmt.Sprintf("%s[%d]", place, i), before[i], after[i]))
		}
	default:
		if before != after {
			return fmt.Errorf("%s was %v, and is now %v", place, before, after)
		}
	}
	return loss
}
