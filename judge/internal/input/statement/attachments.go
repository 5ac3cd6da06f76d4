package statement

import (
	"bytes"
	"cmp"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/text"
)

const pdfType = "application/pdf"

// attach adds a file to the attachments, if it lies in the statement's folder and its content is a picture or a PDF.
func (r *reader) attach(name string) bool {
	if !fs.ValidPath(name) {
		return false
	}
	if info, err := fs.Stat(r.fsys, path.Join(r.dir, name)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	head := disk.Head(r.fsys, path.Join(r.dir, name), 4096)
	mediaType := http.DetectContentType(head)
	if strings.EqualFold(path.Ext(name), ".svg") && bytes.Contains(head, []byte("<svg")) {
		mediaType = "image/svg+xml"
	}
	if !strings.HasPrefix(mediaType, "image/") && mediaType != pdfType {
		return false
	}
	r.Attachments[name] = mediaType
	return true
}

// picture shows a file, or says why it cannot. LaTeX may leave the extension out. A browser cannot show a PDF figure in
// the text, so that becomes a link.
func (r *reader) picture(written, description string) *Node {
	name := path.Clean(strings.TrimSpace(written))
	for _, candidate := range []string{name, name + ".png", name + ".jpg", name + ".jpeg", name + ".pdf", name + ".svg"} {
		switch {
		case !r.attach(candidate):
		case r.Attachments[candidate] == pdfType:
			return element("span", textNode("[picture: "), fileLink(candidate), textNode("]"))
		default:
			return (&Node{Tag: "img", File: candidate}).with("alt", cmp.Or(description, candidate))
		}
	}
	label := strings.TrimSpace(description + " " + text.Clip(written, 200))
	return element("span", textNode("[picture not in the statement's folder: "+label+"]")).with("class", "dim")
}

func fileLink(name string) *Node {
	return &Node{Tag: "a", File: name, Children: []*Node{textNode(name)}}
}

// link leads to a web page or to an attachment. Any other address is shown, since it may be none, as in dp[i][j](k).
func (r *reader) link(address string, label []*Node) *Node {
	switch {
	case strings.HasPrefix(address, "https://"), strings.HasPrefix(address, "http://"):
		return element("a", label...).with("href", address)
	case r.attach(path.Clean(address)):
		return &Node{Tag: "a", File: path.Clean(address), Children: label}
	case address == "":
		return element("span", label...)
	}
	return element("span", textNode("["), element("span", label...), textNode("]("+address+")"))
}
