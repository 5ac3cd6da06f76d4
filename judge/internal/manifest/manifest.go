// Package manifest reads judge.yaml strictly, and reports all its faults at once.
package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// FileName is what a manifest is called.
const FileName = "judge.yaml"

const maxSize = 16 * model.MB

// A Manifest is a project's problems, without their cases.
type Manifest struct {
	FS        fs.FS // the manifest's folder
	Problems  []*Problem
	Languages *Languages
	Grants    model.Grants
}

// A Problem knows where its cases are, and reads them when asked.
type Problem struct {
	model.Problem
	fsys    fs.FS
	sources []archive.Source
}

// WithCases returns the problem with its cases.
func (p *Problem) WithCases() (*model.Problem, error) {
	loaded := p.Problem
	var err error
	loaded.Cases, err = archive.Load(p.fsys, p.Signature, p.sources)
	return &loaded, err
}

type parser struct {
	reader
	*Manifest
	limits   model.Limits
	optional bool
}

// Load reads the manifest called name in fsys. Messages call it shown.
func Load(fsys fs.FS, name, shown string) (*Manifest, error) {
	root, err := parseYAML(fsys, name, shown)
	if err != nil {
		return nil, err
	}
	p := &parser{reader: reader{file: shown}, Manifest: &Manifest{FS: fsys, Languages: builtinLanguages()}, limits: model.DefaultLimits}
	p.readRoot(root)
	if len(p.faults) == 0 {
		return p.Manifest, nil
	}
	// There will be no run, so the cases' faults are worth the wait now.
	faults := p.faults
	for _, problem := range p.Problems {
		if _, err := problem.WithCases(); err != nil {
			faults = append(faults, err.(interface{ Unwrap() []error }).Unwrap()...)
		}
	}
	place := func(err error) (otherFile, line int) {
		if fault, ok := errors.AsType[*model.Fault](err); ok && fault.File == shown {
			return 0, fault.Line
		}
		return 1, 0
	}
	slices.SortStableFunc(faults, func(a, b error) int {
		aFile, aLine := place(a)
		bFile, bLine := place(b)
		return cmp.Or(aFile-bFile, aLine-bLine)
	})
	return nil, errors.Join(slices.CompactFunc(faults, func(a, b error) bool { return a.Error() == b.Error() })...)
}

func parseYAML(fsys fs.FS, name, shown string) (*yaml.Node, error) {
	if info, err := fs.Stat(fsys, name); err == nil && info.Size() > maxSize {
		return nil, model.Faultf(shown, 0, "it is larger than %s; move its cases to .jsonl files", model.FormatSize(maxSize))
	}
	data, err := fs.ReadFile(fsys, name)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil {
		return nil, model.Faultf(shown, 0, "cannot read the manifest: %v", archive.Reason(err))
	}
	lines := bytes.Split(data, []byte("\n"))
	for i, line := range lines {
		if !utf8.Valid(line) {
			return nil, model.Faultf(shown, i+1, "the line is not UTF-8; save the file as UTF-8")
		}
		// Text pasted from a web page is often indented with these.
		rest := bytes.TrimLeft(line, " \u00a0")
		lines[i] = append(bytes.Repeat([]byte(" "), utf8.RuneCount(line[:len(line)-len(rest)])), rest...)
	}

	decoder := yaml.NewDecoder(bytes.NewReader(bytes.Join(lines, []byte("\n"))))
	var document, second yaml.Node
	if err = decoder.Decode(&document); err == io.EOF {
		return nil, model.Faultf(shown, 1, "the manifest is empty; `gavel init` in a new folder writes one to start from")
	}
	if err == nil {
		if err = decoder.Decode(&second); err == nil && !isNull(second.Content[0]) {
			return nil, model.Faultf(shown, second.Line, "a second YAML document begins here; remove the `---`")
		}
	}
	if err != nil && err != io.EOF {
		return nil, syntaxFault(shown, lines, err)
	}
	return document.Content[0], nil
}

func syntaxFault(file string, lines [][]byte, err error) error {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if m := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(cause); m != nil {
		line, _ = strconv.Atoi(m[1])
		cause = m[2]
	}
	cure := "check the indentation and brackets here and just below, and put quotes round text that holds `: `, `#`, `*`, `[` or `{`"
	for i := max(0, line-1); i < min(len(lines), line+1); i++ {
		if bytes.HasPrefix(bytes.TrimLeft(lines[i], " "), []byte("\t")) {
			line, cure = i+1, "indent with spaces, not tabs"
			break
		}
	}
	return model.Faultf(file, line, "bad YAML: %s; %s", cause, cure)
}

func (p *parser) readRoot(root *yaml.Node) {
	if root.Kind == yaml.MappingNode {
		// A newer manifest's unknown keys would only distract from the cause.
		for i := 0; i+1 < len(root.Content); i += 2 {
			if version := p.resolve(root.Content[i+1]); root.Content[i].Value == "version" && version.Value != "1" {
				p.failf(version, "version is %s, but this Gavel reads only version 1; write `version: 1`, or upgrade Gavel", describe(version))
				return
			}
		}
	}
	fields := p.fields(root, "the manifest", "version", "limits", "languages", "sandbox", "missing_toolchain", "problems")
	p.readLimits(&p.limits, fields["limits"])
	p.readLanguages(fields["languages"])
	p.readGrants(fields["sandbox"])
	missing := "error"
	set(&p.reader, &missing, fields["missing_toolchain"], "missing_toolchain", oneOf("error", "skip"))
	p.optional = missing == "skip"

	problems := fields["problems"]
	if problems == nil || isNull(problems) || problems.Kind == yaml.MappingNode && len(problems.Content) == 0 {
		if len(p.faults) == 0 {
			p.failf(cmp.Or(problems, root), "there are no problems; list them by name under `problems:`")
		}
		return
	}
	for _, entry := range p.pairs(problems, "problems") {
		p.readProblem(entry.key, entry.value)
	}
}

func (p *parser) readLimits(limits *model.Limits, n *yaml.Node) {
	if n == nil {
		return
	}
	fields := p.fields(n, "limits", "time", "wall", "memory", "output", "source", "processes", "compile_time")
	set(&p.reader, &limits.Time, fields["time"], "time", model.ParseDuration)
	set(&p.reader, &limits.Wall, fields["wall"], "wall", model.ParseDuration)
	set(&p.reader, &limits.Compile, fields["compile_time"], "compile_time", model.ParseDuration)
	set(&p.reader, &limits.Memory, fields["memory"], "memory", model.ParseMemory)
	set(&p.reader, &limits.Output, fields["output"], "output", model.ParseSize)
	set(&p.reader, &limits.Source, fields["source"], "source", model.ParseSize)
	set(&p.reader, &limits.Processes, fields["processes"], "processes", func(s string) (int, error) {
		count, err := strconv.Atoi(s)
		if err != nil || count < 1 || count > 128 {
			return 0, fmt.Errorf("%q is not a number of processes; use 1 to 128, the solution itself included", s)
		}
		return count, nil
	})
	if limits.Wall != 0 && limits.Wall < limits.Time {
		p.failf(n, "the wall limit (%s) is below the time limit (%s); raise it, or leave it out",
			model.FormatDuration(limits.Wall), model.FormatDuration(limits.Time))
	}
}
