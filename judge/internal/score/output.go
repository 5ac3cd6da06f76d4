package score

import (
	"encoding/json"
	"io"
	"maps"
	"slices"

	"github.com/gavel/gavel/judge/internal/dataset"
)

// IsOutput reports whether a file begins with a line of results or a summary, as a run writes them.
// Only the first record counts, since a run that is killed may leave its last line unfinished.
func IsOutput(file io.Reader) bool {
	record := map[string][]byte{}
	for first := range dataset.Samples(file, "") {
		record = maps.Collect(dataset.FieldsOf(first.Fields))
		break
	}
	if !slices.ContainsFunc(outcomeFields, func(name string) bool { return record[name] == nil }) {
		return true
	}
	var scores []map[string]json.RawMessage
	if record["version"] == nil || json.Unmarshal(record["scores"], &scores) != nil {
		return false
	}
	return len(scores) > 0 && scores[0]["pass_at_k"] != nil && scores[0]["interval_95"] != nil
}
