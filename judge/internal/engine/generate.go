package engine

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/schedule"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// Generate makes the generated inputs and answers among some cases readable until the engine is closed. It runs the
// generators and the reference on this machine, but only for those that the cache knows nothing of. Run and Judge call it.
func (e *Engine) Generate(ctx context.Context, p *model.Problem, cases ...model.Case) error {
	return e.generate(ctx, e.recipesFor(p, cases), func() {})
}

// recipesFor lists the parts of some cases that have no content yet.
func (e *Engine) recipesFor(p *model.Problem, cases []model.Case) (recipes []*recipe) {
	for _, c := range cases {
		for _, part := range c.Generated() {
			// An engine that set it earlier may be closed by now.
			if kept, isSet := part.Content().(*keptContent); isSet && kept.engine == e {
				continue
			}
			r := &recipe{engine: e, problem: p, part: part, caseName: c.Name, input: c.Input}
			isPublished := part.Published != model.Digest{}
			if !isPublished || !r.recall(store.NewKey("published", part.Published)) {
				recipes = append(recipes, r)
			}
		}
	}
	return recipes
}

// A generation makes the cases of one problem.
type generation struct {
	jobs   map[*model.Source]*grade.Job
	onMade func()

	mu      sync.Mutex
	samples map[*model.Source]*sample // for each generator that has run
}

// A sample is an input that is made a second time, to find out a generator that does not repeat itself.
// It is the largest, or else the latest, since a small one may repeat by chance.
type sample struct {
	*recipe
	digest model.Digest
	made   time.Time
	size   int64
}

func (e *Engine) generate(ctx context.Context, recipes []*recipe, onMade func()) error {
	if len(recipes) == 0 {
		return nil
	}
	g := &generation{jobs: map[*model.Source]*grade.Job{}, onMade: onMade, samples: map[*model.Source]*sample{}}
	defer g.release()
	var firsts, inputs, answers []*recipe
	for _, r := range recipes {
		if g.jobs[r.source()] == nil {
			g.jobs[r.source()] = &grade.Job{}
			firsts = append(firsts, r)
		}
		if r.isInput() {
			inputs = append(inputs, r)
		} else {
			answers = append(answers, r)
		}
	}
	var building sync.Mutex
	build := func(ctx context.Context, r *recipe) error {
		job, err := r.build(ctx, e.local)
		building.Lock()
		defer building.Unlock()
		g.jobs[r.source()] = job
		return err
	}
	jobs := e.local.Size()
	if err := inParallel(ctx, jobs, firsts, build); err != nil {
		return err
	}
	if err := inParallel(ctx, jobs, inputs, g.fill); err != nil {
		return err
	}
	if err := inParallel(ctx, jobs, answers, g.fill); err != nil {
		return err
	}
	return inParallel(ctx, jobs, firsts, g.repeat)
}

// inParallel stops at the first error.
func inParallel[T any](ctx context.Context, jobs int, items []T, work func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for _, item := range items {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(ctx, item)
		})
	}
	return group.Wait()
}

func (g *generation) release() {
	for _, job := range g.jobs {
		job.Release()
	}
}

func (g *generation) fill(ctx context.Context, r *recipe) error {
	defer g.onMade()
	job := g.jobs[r.source()]
	isPublished := r.part.Published != model.Digest{}
	if !isPublished {
		task := r.task()
		input, err := task.Input.Digest()
		// The key has no hash of the judge, so that an upgrade need not make every case again.
		if err != nil || r.recall(store.NewKey("generated", job.Identity(), r.problem.Kind, input, task.Args)) {
			return err
		}
	}
	digest, err := r.run(ctx, r.engine.local, job)
	if err != nil {
		return err
	}
	r.part.Set(&keptContent{recipe: r, digest: digest, isChecked: true})
	made := &sample{recipe: r, digest: digest, made: time.Now(), size: r.engine.caseStore().SizeOfContent(store.Key(digest))}
	// A sample is noted only once it has been repeated, so that a run which is cut short skips no check.
	if r.isInput() && !isPublished {
		made = g.keepLarger(made)
	}
	if made != nil {
		made.note(job, made.digest)
	}
	return nil
}

// keepLarger returns the input that is not its generator's sample, or nil.
func (g *generation) keepLarger(made *sample) *sample {
	g.mu.Lock()
	defer g.mu.Unlock()
	kept := g.samples[made.source()]
	if kept != nil && kept.size > made.size {
		return made
	}
	g.samples[made.source()] = made
	return kept
}

// repeat makes the sample of a recipe's generator again, if it has one.
func (g *generation) repeat(ctx context.Context, first *recipe) error {
	s := g.samples[first.source()]
	if s == nil {
		return nil
	}
	schedule.AwaitNextSecond(ctx, s.made)
	job := g.jobs[s.source()]
	if err := s.runAgain(ctx, s.engine.local, job, s.digest); err != nil {
		return err
	}
	s.note(job, s.digest)
	return nil
}

// prepare makes the generated cases of some problems, and has their validators see every input. onProgress may be nil.
func (e *Engine) prepare(ctx context.Context, onProgress func(model.Progress), problems ...*model.Problem) error {
	var mu sync.Mutex
	var progress model.Progress
	recipes := map[*model.Problem][]*recipe{}
	for _, p := range problems {
		// Such a problem is JE whatever its cases are, and must not keep the others from being judged.
		if len(p.Unresolved) == 0 {
			recipes[p] = e.recipesFor(p, p.Cases)
			progress.ToGenerate += len(recipes[p])
		}
	}
	advance := func(by int) {
		mu.Lock()
		defer mu.Unlock()
		progress.Generated += by
		if onProgress != nil && progress.ToGenerate > 0 {
			onProgress(progress)
		}
	}
	advance(0)
	// One more problem than there are jobs keeps them all busy.
	return inParallel(ctx, e.local.Size()+1, problems, func(ctx context.Context, p *model.Problem) error {
		if err := e.generate(ctx, recipes[p], func() { advance(1) }); err != nil {
			return err
		}
		return e.validate(ctx, p)
	})
}
