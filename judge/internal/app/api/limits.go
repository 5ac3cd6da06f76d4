package api

import (
	"cmp"
	"strconv"
	"time"

	"github.com/gavel/gavel/judge/internal/model"
)

// ceiling gives the most that a request may ask for.
func ceiling(config Config) model.Limits {
	most := model.DefaultLimits
	most.Time = cmp.Or(config.Time, 30*time.Second)
	most.Memory = cmp.Or(config.Memory, model.GB)
	most.Processes = 16
	return most.Scaled(1)
}

// lowered gives limits whose time and memory are at most those given. A zero lowers nothing.
func lowered(limits model.Limits, mostTime time.Duration, mostMemory int64) model.Limits {
	if mostTime != 0 && limits.Time > mostTime {
		limits.Time = mostTime
		limits.Wall = 0
	}
	if mostMemory != 0 {
		limits.Memory = min(limits.Memory, mostMemory)
	}
	return limits
}

// checkLimits refuses an inline problem's limit that is over the server's. To lower it instead could change a verdict.
func checkLimits(asked, most model.Limits) error {
	return cmp.Or(
		atMost("time", asked.Time, most.Time, model.FormatDuration),
		atMost("wall", asked.Wall, most.Wall, model.FormatDuration),
		atMost("memory", asked.Memory, most.Memory, model.FormatSize),
		atMost("output", asked.Output, most.Output, model.FormatSize),
		atMost("source", asked.Source, most.Source, model.FormatSize),
		atMost("processes", asked.Processes, most.Processes, strconv.Itoa),
		atMost("compile_time", asked.Compile, most.Compile, model.FormatDuration),
		atMost("checker_time", asked.Jury, most.Jury, model.FormatDuration),
	)
}

func atMost[T cmp.Ordered](key string, asked, most T, format func(T) string) error {
	if asked <= most {
		return nil
	}
	return model.FieldErrorf("problem.limits."+key, "%s is over this server's limit of %s; ask for less", format(asked), format(most))
}
