package api

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gavel/gavel/judge/internal/app/score"
	"github.com/gavel/gavel/judge/internal/input/dataset"
	"github.com/gavel/gavel/judge/internal/model"
)

// score is POST /v1/score.
func (s *Server) score(ctx context.Context, body []byte) (any, error) {
	config := score.Config{
		Engine: s.config.Engine, Project: s.config.Projects[0], Builtin: s.config.Projects[len(s.config.Projects)-1], Set: s.config.Set,
		IsRequest: true, Problems: s.prepared, Admit: s.admitTask, OnFault: func(error) {},
	}
	var samples asWritten
	var all bool
	err := decode(body, true, map[string]field{
		"samples":        {&samples, "a list of objects", true},
		"fenced":         {&config.Fenced, "true or false", false},
		"all":            {&all, "true or false", false},
		"shared_process": {&config.SharedProcess, "true or false", false},
	})
	if err != nil {
		return nil, err
	}
	lines, count := dataset.AsLines(samples)
	if count < 0 {
		return nil, model.FieldErrorf("samples", "it is of the wrong type; give a list of objects")
	}
	var results bytes.Buffer
	config.Out = &results
	config.Inputs = []score.Input{{Name: "samples", Parts: []score.Part{{Name: "samples", Reader: bytes.NewReader(lines)}}}}
	config.Options.Stop = score.StopRule(all)
	config.Options.TimeFactor = s.config.TimeFactor
	config.Options.Expected = count
	_, err = score.Run(ctx, config)
	s.noteJudged()
	list := bytes.ReplaceAll(bytes.TrimSpace(results.Bytes()), []byte("\n"), []byte(",\n"))
	return asWritten(slices.Concat([]byte(`{"results":[`), list, []byte("]}\n"))), err
}

// admitTask gives a task the server's limits. A data set has limits of its own, which only the server's flags lower.
func (s *Server) admitTask(p *model.Problem) error {
	const mostTime, mostMemory = 4 * time.Minute, 4 * model.GB
	p.Limits = lowered(p.Limits, s.config.Time, s.config.Memory)
	return cmp.Or(
		s.checkIsolation(p),
		atMost("time", p.Limits.Time, max(mostTime, s.config.Time), model.FormatDuration),
		atMost("memory", p.Limits.Memory, max(mostMemory, s.config.Memory), model.FormatSize),
	)
}
