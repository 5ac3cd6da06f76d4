package yamlfile

import (
	"errors"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/model"
)

// Decode fills in a value from a file of another judge's package. As those judges do, it reads only the first document.
// The value stays as it is if the file is empty.
func Decode(data []byte, file string, into any) (faults []error) {
	documents, err := parseDocuments(data, file, 1)
	if err != nil {
		return []error{err}
	}
	if len(documents) == 0 {
		return nil
	}
	return Faults(file, documents[0].Decode(into))
}

// Faults restates an error from decoding a node of such a file. The error may be nil.
func Faults(file string, err error) (faults []error) {
	if err == nil {
		return nil
	}
	messages := []string{err.Error()}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = several.Errors
	}
	for _, message := range messages {
		line, cause := cutLine(message)
		if found, ok := strings.CutPrefix(cause, "cannot unmarshal !!"); ok {
			found, _, _ = strings.Cut(found, " into ")
			cause = "this key cannot be the " + found
		}
		faults = append(faults, model.Faultf(file, line, "bad YAML: %s; correct it in the package", cause))
	}
	return faults
}
