package polygon

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"

	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/model"
)

const maxTextSize = 16 * model.MB

// A descriptor is the part of problem.xml that bears on judging.
type descriptor struct {
	XMLName    xml.Name
	ShortName  string      `xml:"short-name,attr"`
	Titles     []title     `xml:"names>name"`
	Judging    judging     `xml:"judging"`
	Resources  []resource  `xml:"files>resources>file"`
	Assets     assets      `xml:"assets"`
	Statements []statement `xml:"statements>statement"`
}

type assets struct {
	Checker    *program  `xml:"checker"`
	Interactor *program  `xml:"interactor"`
	Solutions  []program `xml:"solutions>solution"`
	Others     []element `xml:",any"`
}

// An element is one that Gavel does not read.
type element struct{ XMLName xml.Name }

type title struct {
	Language string `xml:"language,attr"`
	Value    string `xml:"value,attr"`
}

type statement struct {
	Language string `xml:"language,attr"`
}

type judging struct {
	InputFile       string    `xml:"input-file,attr"`
	OutputFile      string    `xml:"output-file,attr"`
	RunCount        int       `xml:"run-count,attr"`
	PointsInPercent bool      `xml:"treat-points-from-checker-as-percent,attr"`
	Testsets        []testset `xml:"testset"`
}

type testset struct {
	Name          string  `xml:"name,attr"`
	TimeLimit     string  `xml:"time-limit"`
	MemoryLimit   string  `xml:"memory-limit"`
	Count         int     `xml:"test-count"`
	InputPattern  string  `xml:"input-path-pattern"`
	AnswerPattern string  `xml:"answer-path-pattern"`
	Tests         []test  `xml:"tests>test"`
	Groups        []group `xml:"groups>group"`
}

type test struct {
	Sample bool    `xml:"sample,attr"`
	Group  string  `xml:"group,attr"`
	Points float64 `xml:"points,attr"`
}

type group struct {
	Name         string  `xml:"name,attr"`
	Points       float64 `xml:"points,attr"`
	Policy       string  `xml:"points-policy,attr"`
	Dependencies []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

type resource struct {
	Path   string  `xml:"path,attr"`
	Assets []asset `xml:"assets>asset"`
}

type asset struct {
	Name string `xml:"name,attr"`
}

type program struct {
	Name   string    `xml:"name,attr"`
	Type   string    `xml:"type,attr"`
	Tag    string    `xml:"tag,attr"`
	Source source    `xml:"source"`
	Others []element `xml:",any"`
}

type source struct {
	Path string `xml:"path,attr"`
	Type string `xml:"type,attr"`
}

func readText(fsys fs.FS, name string) ([]byte, error) {
	data, err := draft.ReadText(fsys, name, maxTextSize, "download the package again")
	if err != nil {
		return nil, err
	}
	return bytes.ToValidUTF8(data, []byte("\ufffd")), nil
}

// readDescriptor returns nil for another system's problem.xml.
func readDescriptor(fsys fs.FS, name string) (*descriptor, error) {
	data, err := readText(fsys, name)
	if err != nil {
		return nil, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	// The content is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var d descriptor
	if err := decoder.Decode(&d); err != nil {
		line, _ := decoder.InputPos()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New(syntax.Msg)
		}
		return nil, model.Faultf(name, line, "it is not a valid problem.xml (%v); correct it, or download the package again", err)
	}
	hasPolygonParts := d.ShortName != "" || len(d.Judging.Testsets) > 0
	if d.XMLName.Local != "problem" || !hasPolygonParts {
		return nil, nil
	}
	return &d, nil
}
