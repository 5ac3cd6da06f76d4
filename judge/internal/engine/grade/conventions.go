package grade

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// juryArgs are the files that a checker or an interactor is told of, with its own arguments.
func juryArgs(r role, convention result.Convention, own []string) []string {
	switch {
	case convention == result.ICPC:
		return append([]string{inputFile, answerFile, feedbackDir}, own...)
	case convention == result.CMS:
		return append([]string{inputFile, answerFile, outputFile}, own...)
	case convention == result.AHC && r == checkerRole:
		return append([]string{inputFile, outputFile}, own...)
	case convention == result.AHC:
		// A tester passes on all that follows its child's name.
		return slices.Concat(own, []string{inputFile, inputFile})
	}
	return append([]string{inputFile, outputFile, answerFile}, own...)
}

// crashSigns begin the stack traces of runtimes whose exit code could be taken for a verdict.
var crashSigns = []string{"Traceback (most recent", "Exception in thread", "\ngoroutine ", "\n    at "}

func (jc *juryCase) readExit(r role, code int32, log string) (juryResult, error) {
	jury, _ := jc.jury(r)
	switch jury.Convention {
	case result.AHC:
		return readAHC(r, code, string(jc.ahcLog.content))
	case result.ICPC:
		return jc.readICPC(code, log)
	case result.CMS:
		return readCMS(jury, code, jc.printed, log)
	}
	return readTestlib(code, log)
}

// cmsMessages words the messages that a checker leaves to CMS to translate.
var cmsMessages = map[string]string{
	"translate:success": "the output is correct",
	"translate:partial": "the output is partly correct",
	"translate:wrong":   "the output is not correct",
}

// readCMS takes the score from the first line of stdout. The exit code only says whether the checker worked.
func readCMS(jury *model.Jury, code int32, stdout, log string) (juryResult, error) {
	message := oneLine(log)
	r := juryResult{message: cmp.Or(cmsMessages[message], message)}
	if code != 0 {
		return r, fmt.Errorf("exited with code %d, not 0", code)
	}
	if strings.TrimSpace(stdout) == "" {
		return r, errors.New("printed no score on stdout")
	}
	unit := result.Share
	if jury.FullScore > 0 {
		unit = result.Points
	}
	firstLine, _, _ := strings.Cut(stdout, "\n")
	mark, err := parseMark(unit, firstLine)
	if err != nil {
		return r, err
	}
	if mark.Value == 0 {
		r.refused = true
	} else {
		r.mark = mark
	}
	return r, nil
}

func parseMark(unit result.Unit, written string) (result.Mark, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(written), 64)
	if err != nil || !(math.Abs(value) < 1e100) {
		return result.Mark{}, fmt.Errorf("gave the score %q, which is not a number", text.Clip(written, 40))
	}
	return result.Mark{Unit: unit, Value: value}, nil
}

func (jc *juryCase) readICPC(code int32, log string) (r juryResult, err error) {
	const accepted, wrong = 42, 43
	r.message = cmp.Or(jc.newMessage("judgemessage.txt"), jc.newMessage("teammessage.txt"))
	if code != accepted && code != wrong {
		return r, fmt.Errorf("exited with code %d, not 42 or 43", code)
	}
	r.message = cmp.Or(r.message, oneLine(log))
	r.refused = code == wrong
	if r.refused {
		return r, nil
	}
	for name, unit := range map[string]result.Unit{"score.txt": result.Points, "score_multiplier.txt": result.Share} {
		if _, err := os.Lstat(jc.path(feedbackDir + name)); err != nil {
			continue
		}
		if r.mark.Unit != "" {
			return r, errors.New("wrote both score.txt and score_multiplier.txt")
		}
		if r.mark, err = parseMark(unit, jc.readText(feedbackDir+name, 200)); err != nil {
			return r, err
		}
	}
	return r, nil
}

// newMessage is what a feedback file has gained since the last pass.
func (jc *juryCase) newMessage(name string) string {
	whole := jc.readText(feedbackDir+name, messageLimit)
	earlier := jc.feedback[name]
	jc.feedback[name] = whole
	return oneLine(strings.TrimPrefix(whole, earlier))
}

// readTestlib goes by the exit code, and asks stderr only what that leaves open.
// There, a checker's debugging may come before testlib's words, even on the same
// line, and the contestant's own text may come after them.
func readTestlib(code int32, log string) (r juryResult, err error) {
	says := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool {
			before, _, found := strings.Cut(log, sign)
			return found && !strings.Contains(before, "wrong answer") && !strings.Contains(before, "wrong output format") &&
				!strings.Contains(before, "FAIL ")
		})
	}
	r.message = oneLine(log)
	// The code of a partial score is that score, or 50 more, so it may look like any other.
	for _, score := range []int32{code, code - 50} {
		if says(fmt.Sprintf("partially correct (%d)", score)) {
			r.mark = result.Mark{Unit: result.Points, Value: float64(score)}
			return r, nil
		}
	}
	switch {
	case code == 0:
	case code == 7:
		r.mark, err = readPoints(log)
	case says(crashSigns...):
		err = fmt.Errorf("crashed with code %d", code)
	case code == 1 || code == 2 || code == 4 || code == 8:
		r.refused = true
	case code == 3:
		err = errors.New("found a fault in the case or in itself")
	default:
		err = fmt.Errorf("exited with code %d", code)
	}
	return r, err
}

// readPoints takes the last line that begins with points; or else the first mention.
func readPoints(log string) (result.Mark, error) {
	for _, pattern := range []string{`(?s)(?:.*\n|^)points (-?[\d.]\S*)`, `points (-?[\d.]\S*)`} {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(log); m != nil {
			return parseMark(result.Points, m[1])
		}
	}
	return result.Mark{}, errors.New("exited with code 7, but printed no `points N`")
}
