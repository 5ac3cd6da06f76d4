package build

import (
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/model"
)

// Hello is a trivial problem, and a language's solution of it.
func Hello(language *model.Language) (*model.Problem, model.Solution) {
	return &model.Problem{
			Name: "hello", Limits: model.DefaultLimits, Checker: model.Checker{Compare: model.Tokens},
			Cases: []model.Case{{Name: "hello", Input: model.Bytes(nil), Answer: model.Bytes("hello")}},
		}, model.Solution{
			Name: language.Name, FS: fstest.MapFS{"hello": {Data: []byte(language.Hello)}}, Path: "hello",
			Language: language, Expect: []model.Verdict{model.AC}, Optional: true,
		}
}
