package score

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

// An Input is the samples that get one score: a file, a folder of files, or a request.
type Input struct {
	// Name is the path that the user gave, or - for stdin.
	Name  string
	Parts []Part
}

// A Part is a run of records. One that is a regular *os.File can be read twice.
type Part struct {
	Name string
	io.Reader
}

// Open opens a file of samples, or all those in a folder. Even with an error, the caller must close the input.
func Open(name string) (Input, error) {
	input := Input{Name: name}
	if name == "-" {
		input.Parts = []Part{{shownName(name), os.Stdin}}
		return input, nil
	}
	paths := []string{name}
	if entries, err := os.ReadDir(name); err == nil {
		paths = nil
		for _, entry := range entries {
			// MultiPL-E writes its results beside its samples.
			isResults := strings.Contains(entry.Name(), ".results.")
			if text.Pattern(`\A[^.].*\.jsonl?(\.gz)?\z`).MatchString(entry.Name()) && !isResults {
				paths = append(paths, filepath.Join(name, entry.Name()))
			}
		}
		slices.SortFunc(paths, text.CompareNaturally)
	}
	if paths == nil {
		return input, fmt.Errorf("%s has no files of samples; their names end in .json or .jsonl, and perhaps .gz", name)
	}
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return input, fmt.Errorf("cannot read %s: %w", path, disk.Reason(err))
		}
		input.Parts = append(input.Parts, Part{path, file})
	}
	return input, nil
}

// Paths lists the input's files, as absolute paths.
func (in Input) Paths() (paths []string) {
	for _, part := range in.Parts {
		if file, ok := part.Reader.(*os.File); ok {
			path, _ := filepath.Abs(file.Name())
			paths = append(paths, path)
		}
	}
	return paths
}

// Close closes the input's files.
func (in Input) Close() {
	for _, part := range in.Parts {
		if file, ok := part.Reader.(*os.File); ok {
			file.Close()
		}
	}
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
			for _, part := range input.Parts {
				for sample := range dataset.Samples(part, part.Name) {
					select {
					case samples <- indexed{i, sample}:
					case <-ctx.Done():
						return
					}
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
	return count, ctx.Err() == nil && !slices.ContainsFunc(c.Inputs, Input.isStream)
}

func (in Input) isStream() bool {
	return slices.ContainsFunc(in.Parts, func(part Part) bool { return part.again() == nil })
}

// again gives a second reader of the part, or nil if it can be read only once.
func (p Part) again() io.Reader {
	if file, ok := p.Reader.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(file, 0, info.Size())
		}
	}
	return nil
}

// preview gives the shard's samples in the parts that can be read twice.
func (c *Config) preview(ctx context.Context) iter.Seq[dataset.Sample] {
	var copies []io.Reader
	for _, input := range c.Inputs {
		for _, part := range input.Parts {
			if again := part.again(); again != nil {
				copies = append(copies, again)
			}
		}
	}
	return func(yield func(dataset.Sample) bool) {
		for _, again := range copies {
			for sample := range dataset.Samples(again, "") {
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

// bringsProblem reports whether a sample is judged on its own problem. A task that the user has named comes first, since the
// field problem may then hold anything, such as the statement. A row's number or a built-in name may match by chance, so
// it comes first only if the field is mere text.
func (c *Config) bringsProblem(sample dataset.Sample) bool {
	if sample.Problem == nil || !c.isTask(sample.TaskID) {
		return sample.Problem != nil
	}
	if c.Set != nil {
		return !c.Set.HasIDs() && sample.ProblemIsData()
	}
	return c.projectOf(sample.TaskID) == c.Builtin && sample.ProblemIsData()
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
