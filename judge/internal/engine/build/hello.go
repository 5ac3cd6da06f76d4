package build

import (
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/result"
)

// Hello is a trivial problem, with a solution in each of the languages that has a hello program.
func Hello(project *model.Project, languages ...*model.Language) *model.Problem {
	problem := &model.Problem{
		Project: project, Name: "hello", Limits: model.DefaultLimits, Checker: result.Checker{Compare: result.Tokens},
		Cases: []model.Case{{Name: "hello", Input: model.Bytes(nil), Answer: model.Bytes("hello")}},
	}
	for _, language := range languages {
		if language.Hello == "" {
			continue
		}
		solution := model.ExpectedToPass(model.SourceOfText("hello", language, language.Hello))
		solution.Name = language.Name
		solution.Optional = true
		problem.Solutions = append(problem.Solutions, solution)
	}
	return problem
}
