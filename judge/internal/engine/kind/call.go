package kind

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/check"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// call is the kind whose solutions define a function of any JSON values. Its cases are text, as
// those of stdio are. They come from data sets, so they are never read from a project or saved to one.
type call struct{ stdio }

func (call) CheckLanguage(l *model.Language) error {
	if language.Of(l).AddCallDriver == nil {
		return fmt.Errorf("is in %s, but a call problem needs Python", l.Name)
	}
	return nil
}

func (call) Skeleton(*model.Language) (string, error) { return "", nil }

func (k call) Wrap(l *model.Language, source []byte, extension string) language.Unit {
	unit := k.stdio.Wrap(l, source, extension)
	if add := language.Of(l).AddCallDriver; add != nil {
		add(&unit, k.Call)
	}
	return unit
}

func (k call) Compile(source Source, compile func(language.Unit) (Compilation, error)) (Compilation, error) {
	if err := k.CheckLanguage(source.Language); err != nil {
		return Compilation{Failure: "it " + err.Error()}, nil
	}
	return compile(k.Wrap(source.Language, source.Text, source.Extension))
}

// Entry matches any source, since the driver starts the program.
func (call) Entry(*language.EntryRule) (what, pattern string) { return "", "" }

func (call) ReadInput(written string) (model.Blob, error) {
	if !check.IsJSON(written) || !strings.HasPrefix(strings.TrimSpace(written), "[") {
		return nil, errors.New("it is not a JSON array of arguments, as a call problem needs")
	}
	return model.Text(written), nil
}

func (call) ReadAnswer(written string) (model.Blob, error) {
	if !check.IsJSON(written) {
		return nil, errors.New("it is not JSON, as a call problem needs")
	}
	return model.Text(written), nil
}

// OutputDescriptor is not stdout, so that what a solution prints does no harm.
func (call) OutputDescriptor() int { return 3 }

func (k call) Compare(rule result.Checker, output, answer io.Reader) (*check.Difference, error) {
	return check.Returned(rule, k.Call, output, answer)
}

func (call) KeepOutput(output []byte) (answer []byte, printed string) {
	if len(output) == 0 || output[0] != check.ValueMark {
		return nil, ""
	}
	return output[1:], string(output[1:])
}

func (k call) Describe(result.Files) string { return "function " + k.Call.Function }

func (call) ReturnsValue() bool { return true }

func (call) DescribeInput(input io.Reader) ([]result.Field, error) {
	field, err := describeText("arguments", input)
	return []result.Field{field}, err
}

func (call) DescribeAnswer(answer io.Reader) (result.Field, error) {
	return describeText("returns", answer)
}

func (call) InputNote([]result.Field) string { return "" }
