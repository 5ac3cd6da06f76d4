package statement

import (
	"cmp"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/gavel/gavel/judge/internal/text"
)

// harmlessTags are the only HTML elements that a statement can have.
const harmlessTags = "a b blockquote br caption center code dd del details div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 hr " +
	"i img ins kbd li mark ol p pre s samp section small span strong sub summary sup table tbody td tfoot th thead tr tt u ul var"

// escapeUnknownTags keeps what only looks like HTML, such as vector<int> or a<b and c>d, visible as text. So it does a script.
// It drops comments, and marks formulas.
func escapeUnknownTags(raw string) string {
	var kept strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(raw))
	inCode := false
	for {
		kind := tokens.Next()
		written := string(tokens.Raw())
		token := tokens.Token()
		isWord := func(a html.Attribute) bool {
			return a.Val == "" && a.Key != "open" && !strings.Contains(written, a.Key+"=")
		}
		switch {
		case kind == html.ErrorToken:
			return kept.String() + html.EscapeString(written)
		case kind == html.CommentToken && strings.HasPrefix(written, "<!--"):
		case kind == html.TextToken && inCode:
			kept.WriteString(html.EscapeString(token.Data))
		case kind == html.TextToken:
			kept.WriteString(markFormulas(token.Data))
		case isAmong(token.Data, harmlessTags) && !slices.ContainsFunc(token.Attr, isWord):
			if token.Data == "pre" || token.Data == "code" {
				inCode = kind == html.StartTagToken
			}
			kept.WriteString(written)
		default:
			kept.WriteString(html.EscapeString(written))
		}
	}
}

// markFormulas turns plain text into HTML.
func markFormulas(prose string) string {
	var marked strings.Builder
	for prose != "" {
		f, length := formulaInProse(prose)
		if length > 0 {
			marked.WriteString(formulaHTML(f))
		} else {
			length = 1
			marked.WriteString(html.EscapeString(prose[:1]))
		}
		prose = prose[length:]
	}
	return marked.String()
}

func (r *reader) readHTML(page io.Reader) ([]*Node, error) {
	parsed, err := html.ParseFragment(page, &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	if err != nil {
		return nil, err
	}
	return r.fromHTML(parsed), nil
}

// fromHTML copies only the harmless elements, with only the attributes that lay them out.
func (r *reader) fromHTML(parsed []*html.Node) (nodes []*Node) {
	for _, n := range parsed {
		attributes := map[string]string{}
		for _, a := range n.Attr {
			attributes[a.Key] = a.Val
		}
		children := r.fromHTML(slices.Collect(n.ChildNodes()))
		var node *Node
		switch tag := n.Data; {
		case n.Type == html.TextNode:
			node = textNode(n.Data)
		case n.Type != html.ElementNode || attributes["role"] == "doc-backlink":
			continue
		case tag == formulaTag:
			_, display := attributes["display"]
			node = formula{textOf(children), display}.toMathML()
		case tag == "img":
			node = r.picture(localPath(attributes["src"]), attributes["alt"])
		case tag == "a":
			node = r.link(localPath(attributes["href"]), children)
		case isAmong(tag, harmlessTags):
			node = element(usualTag(tag), children...)
		default:
			node = element("span", children...)
		}
		copyLayout(node, n.Data, attributes)
		nodes = append(nodes, node)
	}
	return nodes
}

// usualTag replaces outdated elements, and puts headings below the page's own.
func usualTag(tag string) string {
	replacements := map[string]string{
		"h1": "h2", "h2": "h3", "h3": "h4", "h5": "h4", "h6": "h4", "center": "div", "section": "div", "font": "span", "tt": "code",
	}
	return cmp.Or(replacements[tag], tag)
}

const layoutValue = `^(\d{1,9}%?|center|right|[aAiI])$`

func copyLayout(node *Node, tag string, attributes map[string]string) {
	if tag == "center" {
		node.with("align", "center")
	}
	for name, value := range attributes {
		if isAmong(name, "start value type colspan rowspan width align") && text.Pattern(layoutValue).MatchString(value) {
			node.with(name, value)
		}
	}
}

// localPath undoes the escapes of an address that names a file. It leaves any other address as it is.
func localPath(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Scheme == "" && parsed.Host == "" {
		return text.Valid(parsed.Path) // An escape may stand for any byte.
	}
	return address
}
