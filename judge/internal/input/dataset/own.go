package dataset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/gavel/gavel/judge/internal/memo"
	"github.com/gavel/gavel/judge/internal/model"
)

// OwnTasks reads the problems that samples bring, and keeps the latest, so that each is read once. It is safe for concurrent use.
type OwnTasks struct {
	tasks memo.LRU[string, *Task]
}

// NewOwnTasks has no task yet.
func NewOwnTasks() *OwnTasks {
	own := &OwnTasks{}
	own.tasks.Capacity = 256 * model.MB
	return own
}

// nameOf names a problem by its content.
func nameOf(problem []byte) string {
	digest := sha256.Sum256(problem)
	return fmt.Sprintf("problem-%x", digest[:16])
}

// Task reads the problem of a sample that has one.
func (o *OwnTasks) Task(sample Sample) (*Task, error) {
	task, release, err := o.tasks.Take(sample.problemName, func() (*Task, int64, error) {
		task, err := readOwn(sample.problemName, sample.Problem)
		if err != nil {
			return nil, 0, err
		}
		return task, task.size(), nil
	})
	if err == nil {
		release()
	}
	return task, err
}

// readOwn reads a record or bare tests, either of which may be JSON text in a string.
func readOwn(name string, problem []byte) (*Task, error) {
	var written string
	record := problem
	if json.Unmarshal(problem, &written) == nil {
		record = bytes.TrimSpace([]byte(written))
	}
	if !bytes.HasPrefix(record, []byte("{")) {
		record = fmt.Appendf(nil, `{"tests":%s}`, problem)
	}
	fields, err := parseObject(record)
	if err != nil {
		return nil, err
	}
	format, err := formatOf(fields)
	if err != nil {
		return nil, err
	}
	// EvalPlus has rules for single tasks, which it knows by their ids.
	return format.readTask(cmp.Or(fields.id(format.ids...), name), record, &caseWriter{})
}
