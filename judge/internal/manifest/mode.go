package manifest

import (
	"cmp"
	"errors"
	"path/filepath"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/yamlfile"
)

// ReadSandboxMode reads sandbox.mode, and nothing else, from the personal settings. It is "" if they have none.
func ReadSandboxMode(path string) (mode string, err error) {
	root, err := yamlfile.Read(archive.Dir(filepath.Dir(path)), filepath.Base(path), path)
	if yamlfile.SaysEmpty(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	p := &parser{reader: reader{file: path}, isPersonal: true}
	for _, entry := range p.pairs(root, "the file") {
		if entry.key.Value == "sandbox" {
			_, mode = p.readSandbox(entry.value)
		}
	}
	return mode, cmp.Or(p.tooDeep, errors.Join(p.faults...))
}

// readSandbox reads the keys under sandbox, and the mode if there is one.
func (p *parser) readSandbox(n *yaml.Node) (fields map[string]*yaml.Node, mode string) {
	keys := []string{"read", "write", "env"}
	if p.isPersonal || valueOf(n, "mode") != nil {
		keys = append(keys, "mode")
	}
	fields = p.fields(n, "sandbox", keys...)
	if p.isPersonal {
		set(&p.reader, &mode, fields["mode"], "mode", oneOf("auto", "require", "off"))
	} else if fields["mode"] != nil {
		p.failf(fields["mode"], `unknown key "mode" in sandbox; only your personal settings and --sandbox can set it`)
	}
	return fields, mode
}
