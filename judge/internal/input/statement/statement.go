// Package statement reads a problem's statement, in Markdown, LaTeX or plain text, into a tree of harmless elements.
//
// The arena's page builds that tree node by node, so no markup of a statement's ever reaches a browser's parser.
package statement

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// mostBytes bounds a statement's source, and mostExpanded what its macros and included files add to that.
const mostBytes, mostExpanded = 4 * model.MB, 256 * model.KB

// mostDepth bounds how far groups, environments and included files nest. What lies deeper is shown as source.
const mostDepth = 40

// A Node is an HTML or MathML element, or a text if it has no Tag.
type Node struct {
	Tag        string            `json:"tag,omitempty"`
	Text       string            `json:"text,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
	// File is what an img shows, or what a link leads to. It is one of its document's Attachments.
	File     string  `json:"file,omitempty"`
	Children []*Node `json:"children,omitempty"`
}

// A Document is a statement. Its paths are from the statement's folder, and never leave that.
type Document struct {
	Nodes []*Node
	// Attachments has the media type of each picture and PDF file that the statement shows.
	Attachments map[string]string
	// Included lists the files of LaTeX source that it includes.
	Included []string
}

// A reader makes one document.
type reader struct {
	Document
	fsys fs.FS
	dir  string
}

// Read reads a statement in the format that its extension names. Any unknown format is plain text.
func Read(fsys fs.FS, name string) (*Document, error) {
	r := &reader{Document: Document{Attachments: map[string]string{}}, fsys: fsys, dir: path.Dir(name)}
	extension := strings.ToLower(path.Ext(name))
	if extension == ".pdf" {
		if !r.attach(path.Base(name)) {
			return nil, model.Faultf(name, 0, "cannot read the statement as a PDF file; save it again, or name another")
		}
		r.Nodes = []*Node{element("p", textNode("The statement is in "), fileLink(path.Base(name)), textNode("."))}
		return &r.Document, nil
	}
	source, err := r.readSource(path.Base(name))
	switch {
	case err != nil || strings.TrimSpace(source) == "":
	case extension == ".md" || extension == ".markdown":
		r.Nodes, err = r.readMarkdown(source)
	case extension == ".tex":
		r.Nodes = r.readLaTeX(source)
	default:
		r.Nodes = []*Node{Preformatted(source).with("class", "plain")}
	}
	if err != nil {
		return nil, model.Faultf(name, 0, "cannot read the statement: %v", disk.Reason(err))
	}
	return &r.Document, nil
}

func (r *reader) readSource(name string) (string, error) {
	file, err := r.fsys.Open(path.Join(r.dir, name))
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	if err == nil && len(data) > mostBytes {
		err = errors.New("it is larger than " + model.FormatSize(mostBytes) + "; keep its pictures in files of their own")
	}
	if err == nil {
		data, err = text.Decode(data)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", `\x00`).Replace(text.Valid(string(data))), err
}

// DropTitle removes the first heading if it is empty, or only repeats a name.
func (d *Document) DropTitle(name string) {
	if len(d.Nodes) == 0 || d.Nodes[0].Tag != "h2" {
		return
	}
	if title := strings.TrimSpace(textOf(d.Nodes[0].Children)); title == name || title == "" {
		d.Nodes = d.Nodes[1:]
	}
}

// Paragraph makes a paragraph of plain text.
func Paragraph(s string) *Node { return element("p", textNode(s)) }

// Preformatted makes a block that keeps its spaces and its lines.
func Preformatted(s string) *Node { return element("pre", textNode(strings.Trim(s, "\n"))) }

func textNode(s string) *Node { return &Node{Text: s} }

func element(tag string, children ...*Node) *Node { return &Node{Tag: tag, Children: children} }

func (n *Node) with(attribute, value string) *Node {
	if n.Attributes == nil {
		n.Attributes = map[string]string{}
	}
	n.Attributes[attribute] = value
	return n
}

// textOf joins all the text in some nodes.
func textOf(nodes []*Node) string {
	var joined strings.Builder
	for _, n := range nodes {
		joined.WriteString(n.Text + textOf(n.Children))
	}
	return joined.String()
}

func isAmong(word, words string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+words+" ", " "+word+" ")
}

func (n *Node) isBlock() bool {
	return isAmong(n.Tag, "p h2 h3 h4 pre ul ol li dl dt dd table blockquote hr div figure figcaption details summary")
}
