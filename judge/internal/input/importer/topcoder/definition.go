package topcoder

import (
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

const (
	// A field is "Label: value", also in gettc's Markdown. Greed's page has no colon.
	field = `(?i)^(?:- )?\*?(class(?: name)?|method(?: name| signature)?|returns|return type|parameters|arg types|` +
		`(?:time|memory) limit(?: \(\w+\))?)\*?\s*:\s*(.*)$` +
		`|^- (class|method signature) (.*)$`
	// The line under an archive's editor has all that a statement needs.
	codingLine   = `(?i)define\s+a\s+public\s+class\s+(\w+)\s+with\s+a\s+public\s+method\s+(.*?\))(.*)`
	codingLimits = `([\d.,]+\s*[a-zA-Z]+)\s*/\s*([\d.,]+\s*[a-zA-Z]+)`
	// The site's own pages put the fields under this heading. Searching from there avoids look-alikes in the prose.
	definitionHeading = `(?i)^(?:#+ )?definitions?$`
)

// fields finds the labelled values. The arena puts each on the line after its label.
func fields(lines []line) map[string]line {
	_, start := find(lines, text.Pattern(definitionHeading))
	lines = lines[start+1:]
	found := map[string]line{}
	for i, l := range lines {
		m := text.Pattern(field).FindStringSubmatch(l.trimmed())
		if m == nil {
			continue
		}
		label, value := strings.ToLower(m[1]+m[3]), m[2]+m[4]
		if value == "" && i+1 < len(lines) && !text.Pattern(field).MatchString(lines[i+1].trimmed()) {
			value = lines[i+1].trimmed()
		}
		switch label {
		case "class name", "method name":
			label = strings.TrimSuffix(label, " name")
		case "return type":
			label = "returns"
		case "arg types":
			label = "parameters"
		}
		if _, seen := found[label]; !seen {
			found[label] = line{strings.Trim(value, "` "), l.number}
		}
	}
	return found
}

// signature returns nil if the document gives none.
func (d *document) signature() (*model.Signature, error) {
	f := fields(d.lines)
	class, declaration := f["class"], f["method signature"]
	if m, i := find(d.lines, text.Pattern(codingLine)); m != nil {
		class, declaration = line{m[1], d.lines[i].number}, line{m[2], d.lines[i].number}
	}
	if declaration.text == "" || strings.HasPrefix(declaration.text, "def ") {
		parameters, listed := f["parameters"]
		if !listed || f["method"].text == "" || f["returns"].text == "" {
			return nil, nil
		}
		if strings.HasPrefix(parameters.text, "(") {
			parameters.text = strings.Trim(parameters.text, "()")
		}
		declaration = line{fromPython(f["returns"].text) + " " + f["method"].text + "(" + fromPython(parameters.text) + ")", parameters.number}
	}
	if class.text == "" {
		return nil, nil
	}
	if !harness.IsIdentifier(class.text) {
		return nil, model.Faultf(d.file, class.number, "%q cannot name a class; use letters, digits and underscores", class.text)
	}
	sig, err := harness.ParseSignature(class.text, declaration.text)
	if err != nil {
		return nil, model.Faultf(d.file, declaration.number, "the signature: %v", err)
	}
	return sig, nil
}

// fromPython respells the types that the arena shows to those who use Python.
func fromPython(types string) string {
	return strings.NewReplacer("tuple (", "vector<", ")", ">", "long integer", "long", "integer", "int", "float", "double").Replace(types)
}

func (d *document) limits() (limits draft.Limits, err error) {
	f := fields(d.lines)
	time, memory := f["time limit"], f["memory limit"]
	if l, ok := f["time limit (s)"]; ok {
		time = line{l.text + "s", l.number}
	}
	if l, ok := f["memory limit (mb)"]; ok {
		memory = line{l.text + "MB", l.number}
	}
	if m, i := find(d.lines, text.Pattern(codingLine)); m != nil {
		m = text.Pattern(codingLimits).FindStringSubmatch(m[3])
		if m != nil {
			time, memory = line{m[1], d.lines[i].number}, line{m[2], d.lines[i].number}
		}
	}
	if time.text != "" {
		limits.Time, err = model.ParseDuration(time.text)
		if err != nil {
			return limits, model.Faultf(d.file, time.number, "%v", err)
		}
	}
	if memory.text != "" {
		limits.Memory, err = model.ParseMemory(memory.text)
		if err != nil {
			return limits, model.Faultf(d.file, memory.number, "%v", err)
		}
	}
	return limits, nil
}
