package arena

// This parser is in the binary anyway, for the man page. Goldmark's would add
// milliseconds to the start of every command.
import (
	"cmp"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/russross/blackfriday/v2"
)

// An element is a tag, and children that are strings or elements. The page
// builds it node by node, so no markup of a statement's ever reaches the browser.
type element struct {
	Tag      string `json:"tag"`
	Href     string `json:"href,omitempty"`
	Children []any  `json:"children"`
}

// parseStatement reads a statement as Markdown if its name says so, and else as plain text.
func parseStatement(name, statement string) []any {
	if statement = strings.ReplaceAll(statement, "\r\n", "\n"); statement == "" {
		return []any{}
	}
	if extension := strings.ToLower(path.Ext(name)); extension != ".md" && extension != ".markdown" {
		return []any{element{Tag: "pre", Children: []any{statement}}}
	}
	const extensions = blackfriday.NoIntraEmphasis | blackfriday.Tables | blackfriday.FencedCode | blackfriday.SpaceHeadings |
		blackfriday.Autolink | blackfriday.NoEmptyLineBeforeBlock
	// The parser knows no formulas, and would take their subscripts for emphasis.
	statement = regexp.MustCompile(formula).ReplaceAllStringFunc(statement, mask)
	// It would also run a fenced block into a list before it. A blank paragraph ends the list.
	statement = regexp.MustCompile("(?ms)^```.*?^```").ReplaceAllString(statement, "\n"+string(masked+' ')+"\n\n$0")
	return childrenOf(blackfriday.New(blackfriday.WithExtensions(extensions)).Parse([]byte(statement + "\n")))
}

// formula matches $$…$$, and $…$ without a space just inside, which prices have.
const formula = "\\$\\$[^$`]+\\$\\$|\\$[^$`\\s]([^$`\n]*[^$`\\s])?\\$"

// masked is an offset that moves an ASCII character into Unicode's private use area, where the parser ignores it.
const masked rune = 0xF0000

func mask(s string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`\_*[<+-`, r) {
			return masked + r
		}
		return r
	}, s)
}

func unmask(s []byte) string {
	return strings.Map(func(r rune) rune {
		if masked <= r && r <= masked+'~' {
			return r - masked
		}
		return r
	}, string(s))
}

var tags = map[blackfriday.NodeType]string{
	blackfriday.Paragraph: "p", blackfriday.Heading: "h3", blackfriday.BlockQuote: "blockquote",
	blackfriday.List: "ul", blackfriday.Item: "li",
	blackfriday.Emph: "em", blackfriday.Strong: "strong", blackfriday.Code: "code", blackfriday.CodeBlock: "pre", blackfriday.HTMLBlock: "pre",
	blackfriday.Hardbreak: "br", blackfriday.HorizontalRule: "hr",
	blackfriday.Table: "table", blackfriday.TableHead: "thead", blackfriday.TableBody: "tbody",
	blackfriday.TableRow: "tr", blackfriday.TableCell: "td",
}

func childrenOf(parent *blackfriday.Node) []any {
	children := []any{}
	for node := parent.FirstChild; node != nil; node = node.Next {
		e := element{Tag: cmp.Or(tags[node.Type], "span"), Children: childrenOf(node)}
		literal := unmask(node.Literal)
		if e.Tag != "pre" {
			literal = strings.NewReplacer("\n", " ", "\t", " ").Replace(literal)
		}
		switch destination := unmask(node.Destination); {
		case node.Type == blackfriday.Text:
			children = append(children, html.UnescapeString(literal))
			continue
		case literal != "":
			e.Children = []any{strings.TrimRight(literal, "\n")}
		case node.Type == blackfriday.List && node.ListFlags&blackfriday.ListTypeOrdered != 0:
			e.Tag = "ol"
		case node.Type == blackfriday.TableCell && node.IsHeader:
			e.Tag = "th"
		case node.Type == blackfriday.Image:
			e.Children = slices.Concat([]any{"[picture " + destination + " "}, e.Children, []any{"]"})
		case node.Type == blackfriday.Link && (strings.HasPrefix(destination, "https://") || strings.HasPrefix(destination, "http://")):
			e.Tag = "a"
			e.Href = destination
		}
		children = append(children, e)
	}
	return children
}
