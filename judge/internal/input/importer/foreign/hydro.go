package foreign

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A hydroPart is a subtask, or one of its cases.
type hydroPart struct {
	ID            int
	Type          string
	Time, Memory  string
	Score         float64
	If            []int
	Cases         []hydroPart
	Input, Output string
	Others        others `yaml:",inline"`
}

// A hydroSource is written as its file, or as a mapping with the key file.
type hydroSource struct{ File string }

func (s *hydroSource) UnmarshalText(file []byte) error {
	s.File = string(file)
	return nil
}

// Hydro reads a config.yaml.
func Hydro(r *reader) {
	var config struct {
		Type, Time, Memory, Filename string
		CheckerType                  string `yaml:"checker_type"`
		Checker, Interactor          hydroSource
		Cases, Subtasks              []hydroPart
		Others                       others `yaml:",inline"`
	}
	r.decode(&config)
	r.checkOthers(config.Others, `detail|validator|judge_extra_files`)
	if draft.IsDir(r.fsys, r.path("testdata")) {
		r.dir = r.path("testdata")
	}
	switch config.Type {
	case "", "default":
		r.readHydroChecker(config.CheckerType, config.Checker.File)
	case "interactive":
		r.Interactor = r.takeProgram("interactor", "testlib", config.Interactor.File, 1)
	default:
		r.LeftOut = "it is of Hydro's type " + config.Type + ", and Gavel reads only default and interactive"
		return
	}
	if config.Filename != "" {
		r.InputFile = config.Filename + ".in"
		r.OutputFile = config.Filename + ".out"
	}
	subtasks := config.Subtasks
	if config.Cases != nil {
		subtasks = []hydroPart{{Type: "sum", Cases: config.Cases}}
	}
	if !slices.ContainsFunc(subtasks, func(s hydroPart) bool { return s.Cases != nil }) {
		subtasks = r.hydroSubtasksFromFiles(subtasks)
	}
	usual := hydroPart{Time: cmp.Or(config.Time, "1s"), Memory: cmp.Or(config.Memory, "256m")}
	if len(subtasks) == 0 {
		r.useHydroLimits(usual.Time, usual.Memory)
	}
	r.addHydroSubtasks(subtasks, usual)
}

func (r *reader) readHydroChecker(kind, file string) {
	switch {
	case kind == "" || kind == "default":
		r.Checker = draft.Checker{Compare: "lines", IgnoreBlankLines: true}
	case kind == "strict":
		r.Checker.Compare = "exact"
	case kind == "testlib" && path.Ext(file) == "":
		r.useStockChecker(file)
	case kind == "testlib":
		r.Checker.Program = r.takeProgram("checker", "testlib", file, 1)
	case kind == "kattis":
		r.Checker.Program = r.takeProgram("checker", "icpc", file, 0)
	default:
		r.unknownChecker(file + ", for " + kind + ",")
	}
}

// hydroSubtasksFromFiles gives the subtasks their cases by the files' names: a2-5.in is case 5 of subtask 2, and a5.in is
// scored alone. It returns nil unless every input has such a name.
func (r *reader) hydroSubtasksFromFiles(subtasks []hydroPart) []hydroPart {
	mayBeInput := text.Pattern(`(?i)\.in\d*$|\d\.(in\.)?txt$`)
	numbered := text.Pattern(`^[\w.-]*?(?:(\d*)[-_])?(\d+)\.in$`)
	for _, name := range r.list(".") {
		if !mayBeInput.MatchString(name) {
			continue
		}
		m := numbered.FindStringSubmatch(name)
		if m == nil {
			return nil
		}
		stem := strings.TrimSuffix(name, ".in")
		c := hydroPart{Input: name, Output: stem + ".out"}
		if !r.has(c.Output) {
			c.Output = stem + ".ans"
		}
		c.ID, _ = strconv.Atoi(m[2])
		owner := hydroPart{ID: 1, Type: "sum"}
		if m[1] != "" {
			owner.ID, _ = strconv.Atoi(m[1])
			owner.Type = "min"
		}
		i := slices.IndexFunc(subtasks, func(s hydroPart) bool { return s.ID == owner.ID })
		if i < 0 {
			i = len(subtasks)
			subtasks = append(subtasks, owner)
		}
		subtasks[i].Cases = append(subtasks[i].Cases, c)
	}
	return subtasks
}

func (r *reader) addHydroSubtasks(all []hydroPart, usual hydroPart) {
	sharePoints(all, 100)
	for i, s := range all {
		r.checkOthers(s.Others, "")
		sharePoints(s.Cases, s.Score)
		whole := group{name: subtask(cmp.Or(s.ID, i+1)), rule: "min", points: s.Score, needs: subtasks(s.If)}
		if !slices.Contains([]string{"", "min", "sum"}, s.Type) || len(s.Cases) == 0 {
			r.Unresolvedf("%s has no cases, or a type other than min and sum; set it in `groups`", whole.name)
		}
		for _, c := range s.Cases {
			r.checkOthers(c.Others, "")
			r.useHydroLimits(cmp.Or(c.Time, s.Time, usual.Time), cmp.Or(c.Memory, s.Memory, usual.Memory))
			t := test{strings.TrimPrefix(c.Input, "/dev/null"), strings.TrimPrefix(c.Output, "/dev/null")}
			if s.Type == "sum" {
				r.add(group{name: whole.name, rule: "sum", points: c.Score, needs: whole.needs, tests: []test{t}})
			} else {
				whole.tests = append(whole.tests, t)
			}
		}
		r.add(whole)
	}
}

// sharePoints sorts parts, and divides what is left of total among those without a score: in whole points, the larger shares last.
func sharePoints(parts []hydroPart, total float64) {
	slices.SortStableFunc(parts, func(a, b hydroPart) int { return cmp.Compare(a.ID, b.ID) })
	var unscored []*hydroPart
	for i := range parts {
		total -= parts[i].Score
		if parts[i].Score == 0 {
			unscored = append(unscored, &parts[i])
		}
	}
	left := int(max(0, total))
	for i, part := range unscored {
		share := left / (len(unscored) - i)
		part.Score = float64(share)
		left -= share
	}
}

// useHydroLimits takes the limits of one case as the problem's.
func (r *reader) useHydroLimits(time, memory string) {
	if len(r.faults) > 0 {
		return
	}
	memory = strings.ToUpper(memory)
	if strings.ContainsAny(memory, "KMG") && !strings.HasSuffix(memory, "B") {
		memory += "B"
	}
	limits := draft.Limits{
		Time:   quantity(r, "time", strings.ToLower(time), "ms", model.ParseDuration),
		Memory: quantity(r, "memory", memory, "MB", model.ParseMemory),
	}
	if r.Limits.Time != 0 && r.Limits != limits {
		r.Unresolvedf("the cases differ in their limits, but a problem has one set; choose its `limits`, or make a problem of each subtask")
	}
	r.Limits = limits
}
