package stress

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A batch is some neighbouring tests of an input whose first line counts its tests.
type batch struct {
	count int
	lines []string
}

func joinBatches(batches ...batch) []byte {
	count := 0
	var body strings.Builder
	for _, b := range batches {
		count += b.count
		body.WriteString(strings.Join(b.lines, ""))
	}
	return fmt.Appendf(nil, "%d\n%s", count, body.String())
}

// readBatch reports false unless the input begins with what may be a count of several tests.
func readBatch(input []byte) (batch, bool) {
	lines := slices.Collect(strings.Lines(strings.TrimRight(string(input), "\r\n") + "\n"))
	count, err := strconv.Atoi(strings.TrimSpace(lines[0]))
	return batch{count, lines[1:]}, err == nil && count > 1 && count < len(lines)
}

// likelyLengths lists how many lines the first test may have. The next test must begin with a line of the same shape.
func (b batch) likelyLengths() []int {
	var lengths []int
	width := len(strings.Fields(b.lines[0]))
	for length := 1; length <= len(b.lines)-b.count+1; length++ {
		switch {
		case len(strings.Fields(b.lines[length])) != width:
		case length*b.count == len(b.lines):
			lengths = slices.Insert(lengths, 0, length)
		default:
			lengths = append(lengths, length)
		}
	}
	return lengths
}

// testNumber matches the "Case #3:" with which some problems begin each test's answer.
var testNumber = text.Pattern(`(?mi)^(case|test|scenario|data set)[ #]*\d+`)

// answerTo returns the tokens of the reference's answer, without the tests' numbers. It returns none if the reference fails.
func (s *shrinker) answerTo(ctx context.Context, batches ...batch) ([]string, error) {
	answer, err := s.runner.Answer(ctx, joinBatches(batches...))
	if _, failed := errors.AsType[*trial.Fault](err); failed {
		return nil, nil
	}
	return strings.Fields(testNumber.ReplaceAllString(string(answer), "$1")), err
}

// firstTestLength finds the end of the first test: the place where the reference gives the same answers for
// the two parts apart, and in the other order, as it did for the whole. It returns 0 if there is none.
func (s *shrinker) firstTestLength(ctx context.Context, whole batch, answer []string) (length, tokens int, err error) {
	for _, length := range whole.likelyLengths() {
		first := batch{1, whole.lines[:length]}
		rest := batch{whole.count - 1, whole.lines[length:]}
		head, err := s.answerTo(ctx, first)
		if err != nil {
			return 0, 0, err
		}
		if len(head) == 0 || len(head) >= len(answer) || !slices.Equal(head, answer[:len(head)]) {
			continue
		}
		tail, err := s.answerTo(ctx, rest)
		if err != nil {
			return 0, 0, err
		}
		if !slices.Equal(tail, answer[len(head):]) {
			continue
		}
		swapped, err := s.answerTo(ctx, rest, first)
		if err != nil || slices.Equal(swapped, slices.Concat(tail, head)) {
			return length, len(head), err
		}
	}
	return 0, 0, nil
}

// splitTests cuts a batch into single tests. If the deadline comes first, the last batch holds all the rest.
// It returns nothing if the batch turns out not to be made of tests.
func (s *shrinker) splitTests(ctx context.Context, rest batch, deadline time.Time) ([]batch, error) {
	timed, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var tests []batch
	answer, err := s.answerTo(timed, rest)
	for err == nil && len(answer) > 0 && rest.count > 1 {
		var length, tokens int
		length, tokens, err = s.firstTestLength(timed, rest, answer)
		if err != nil {
			break
		}
		if length == 0 {
			return nil, nil
		}
		tests = append(tests, batch{1, rest.lines[:length]})
		rest = batch{rest.count - 1, rest.lines[length:]}
		answer = answer[tokens:]
	}
	if err != nil && timed.Err() == nil {
		return nil, err
	}
	return append(tests, rest), nil
}

// dropTests cuts an input of many tests down to those that the failure needs: one, or
// more if an earlier test leaves state behind. Whole tests stay legal, so it needs no validator.
func (s *shrinker) dropTests(ctx context.Context, deadline time.Time) error {
	whole, ok := readBatch(s.best.input)
	if !ok || s.best.trial.Reference == "" || s.runner.Problem().Kind.Name == model.ClassKind {
		return nil
	}
	tests, err := s.splitTests(ctx, whole, time.Now().Add(time.Until(deadline)/2))
	for err == nil && len(tests) > 1 {
		runs := slices.Collect(spans(len(tests)))[1:]
		var f *failure
		var position int
		f, position, err = s.first(ctx, func(yield func(attempt) bool) {
			for _, run := range runs {
				input := joinBatches(without(tests, run)...)
				if !time.Now().Before(deadline) || !yield(func(ctx context.Context) (*failure, error) { return s.try(ctx, input) }) {
					return
				}
			}
		})
		if f == nil {
			break
		}
		s.keep(f)
		tests = without(tests, runs[position])
	}
	return err
}
