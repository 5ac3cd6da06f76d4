package project

import (
	"fmt"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/statement"
)

// Statement is a problem's statement, followed by its prefix. It may be empty.
func (proj *Project) Statement(p *model.Problem) (*statement.Document, error) {
	document := &statement.Document{}
	if p.Statement != "" {
		var err error
		if document, err = statement.Read(proj.FS, p.Statement); err != nil {
			return nil, err
		}
		document.DropTitle(p.Name)
	}
	if p.Kind.Prefix != "" {
		lead := fmt.Sprintf("A solution in %s follows this source:", p.Kind.Syntax)
		document.Nodes = append(document.Nodes, statement.Paragraph(lead), statement.Preformatted(p.Kind.Prefix))
	}
	return document, nil
}
