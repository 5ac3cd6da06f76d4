package arena

import (
	"fmt"
	"io"
	"net/http"
	"path"

	"github.com/gavel/gavel/judge/internal/engine/kind"
)

// sendAttachment serves a picture or a PDF file that a problem's statement shows, and nothing else.
func (s *Server) sendAttachment(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	served, err := s.projectOf(query.Get("problem"))
	if err != nil {
		return err
	}
	p, err := served.Problem(query.Get("problem"))
	if err != nil {
		return err
	}
	document, err := served.Statement(&p.Problem)
	if err != nil {
		return err
	}
	mediaType, isAttached := document.Attachments[query.Get("name")]
	if !isAttached {
		return fmt.Errorf("the statement of %s shows no file %q", p.Name, query.Get("name"))
	}
	file, err := served.FS.Open(path.Join(path.Dir(p.Statement), query.Get("name")))
	if err != nil {
		return err
	}
	defer file.Close()
	w.Header().Set("Content-Type", mediaType)
	if mediaType != "application/pdf" {
		// An SVG file that is opened by itself could run scripts. Browsers show no PDF under this policy.
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	}
	return abortOnError(io.Copy(w, file))
}

// sendInput serves a case's whole input, as "Run my input" takes it.
func (s *Server) sendInput(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	served, err := s.projectOf(query.Get("problem"))
	if err != nil {
		return err
	}
	p, c, err := s.loadCase(served, query)
	if err != nil {
		return err
	}
	input, err := c.Input.Open()
	if err != nil {
		return err
	}
	defer input.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	return abortOnError(0, kind.GradingOf(p.Kind).WriteInput(w, input))
}

// abortOnError breaks the connection, so that a part of a file cannot pass for the whole.
func abortOnError(_ int64, err error) error {
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}
