package report

import (
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// withHint adds to a case's message the flag that would accept its output, if there is one.
func withHint(message string) string {
	if strings.HasSuffix(message, model.OnlyCaseDiffers) {
		return message + "; if any case is allowed, add --checker ignore_case"
	}
	if at := strings.LastIndex(message, model.OnlyDecimalsDiffer+"1e-"); at >= 0 {
		return message + "; if that is close enough, add --tolerance " + message[at+len(model.OnlyDecimalsDiffer):]
	}
	return message
}
