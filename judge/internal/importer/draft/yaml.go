package draft

import (
	"errors"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// YAMLFaults restates an error from decoding a file, which may be nil.
func YAMLFaults(file string, err error) (faults []error) {
	if err == nil {
		return nil
	}
	causes := []string{strings.TrimPrefix(err.Error(), "yaml: ")}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		causes = several.Errors
	}
	for _, cause := range causes {
		place, rest, _ := strings.Cut(cause, ": ")
		line, err := strconv.Atoi(strings.TrimPrefix(place, "line "))
		if err == nil {
			cause = rest
		}
		if found, ok := strings.CutPrefix(cause, "cannot unmarshal !!"); ok {
			found, _, _ = strings.Cut(found, " into ")
			cause = "this key cannot be the " + found
		}
		faults = append(faults, model.Faultf(file, line, "bad YAML: %s; correct it in the package", cause))
	}
	return faults
}
