package score

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/input/project"
)

// An Input is an open file of samples.
type Input struct {
	// Name is the path that the user gave, or - for stdin.
	Name string
	File *os.File
}

func (in Input) absolutePath() string {
	path, _ := filepath.Abs(in.Name)
	return path
}

// shownName is the name for messages and tables.
func shownName(name string) string {
	if name == "-" {
		return "stdin"
	}
	return name
}

// read yields each sample with the index of its input. It ends with ctx, even if a read of a pipe does not.
func (c *Config) read(ctx context.Context) iter.Seq2[int, dataset.Sample] {
	type indexed struct {
		input  int
		sample dataset.Sample
	}
	samples := make(chan indexed)
	go func() {
		defer close(samples)
		for i, input := range c.Inputs {
			for sample := range dataset.Samples(input.File, shownName(input.Name)) {
				select {
				case samples <- indexed{i, sample}:
				case <-ctx.Done():
					return
				}
			}
		}
	}()
	return func(yield func(int, dataset.Sample) bool) {
		for {
			select {
			case next, more := <-samples:
				if !more || !yield(next.input, next.sample) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

// Count counts the samples of this shard, up to most. The count is not exact if it reaches most, or if an
// input is a pipe, which cannot be read twice. It does not move the inputs' positions, so it may go on beside Run.
func (c *Config) Count(ctx context.Context, most int) (count int, exact bool) {
	for range c.preview(ctx) {
		count++
		if count == most {
			return count, false
		}
	}
	isStream := func(input Input) bool { return input.size() < 0 }
	return count, ctx.Err() == nil && !slices.ContainsFunc(c.Inputs, isStream)
}

// size is -1 unless the input is a file that can be read twice.
func (in Input) size() int64 {
	info, err := in.File.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return -1
	}
	return info.Size()
}

// preview gives the shard's samples in the files that can be read twice.
func (c *Config) preview(ctx context.Context) iter.Seq[dataset.Sample] {
	return func(yield func(dataset.Sample) bool) {
		for _, input := range c.Inputs {
			for sample := range dataset.Samples(io.NewSectionReader(input.File, 0, max(0, input.size())), input.Name) {
				if ctx.Err() != nil {
					return
				}
				if c.inShard(c.taskOf(sample)) && !yield(sample) {
					return
				}
			}
		}
	}
}

// taskOf spells a sample's task as its data set or its project does.
func (c *Config) taskOf(sample dataset.Sample) string {
	if c.Set != nil {
		return c.Set.Spelling(sample.TaskID)
	}
	if p := c.projectOf(sample.TaskID).Lookup(sample.TaskID); p != nil {
		return p.Name
	}
	return sample.TaskID
}

func (c *Config) isTask(id string) bool {
	if c.Set != nil {
		return c.Set.Has(id)
	}
	return c.projectOf(id).Lookup(id) != nil
}

// projectOf gives the project in which to look for a task.
func (c *Config) projectOf(id string) *project.Project {
	if c.Builtin != nil && c.Project.Lookup(id) == nil && c.Builtin.Lookup(id) != nil {
		return c.Builtin
	}
	return c.Project
}

func (c *Config) taskCount() int {
	if c.Set != nil {
		return c.Set.Len()
	}
	return len(c.Project.Problems)
}

// inShard goes by the task's name alone, so that all of a task's samples are in one shard, in whatever order they come.
func (c *Config) inShard(task string) bool {
	shard := c.Options.Shard
	if shard == nil {
		return true
	}
	hash := sha256.Sum256([]byte(task))
	return binary.BigEndian.Uint64(hash[:])%uint64(shard.Count) == uint64(shard.Index-1)
}
