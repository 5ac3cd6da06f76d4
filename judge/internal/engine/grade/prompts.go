package grade

import (
	"context"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
)

// addPromptHint says so in a WA that only the prompts have caused. To find out, it runs the case again without them.
func (j *Job) addPromptHint(ctx context.Context, slots Slots, c model.Case, o *Outcome) {
	isRepeatable := j.Player == nil && j.Problem.Folder == nil
	if o.Verdict != result.WA || !isRepeatable || slices.Contains(j.Language.Env, language.NoPrompts) || !j.Program.HasPrompts() {
		return
	}
	quiet := &Job{
		Problem: j.Problem, Language: j.Language, Limits: j.Limits, Program: j.Program, Checker: j.Checker, Interactor: j.Interactor,
		dropsPrompts: true,
	}
	if e, err := quiet.runCase(ctx, slots, c); err == nil && quiet.decide(e).Verdict == result.AC {
		o.Message += "; it passes without the prompts of input(), which `languages: {" + j.Language.Name + ": {prompts: false}}` drops"
	}
}
