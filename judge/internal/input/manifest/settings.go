package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/yamlfile"
	"github.com/gavel/gavel/judge/internal/model"
)

// settingKeys are the top-level keys that hold for more than one problem.
var settingKeys = []string{
	"limits", "languages", "include", "templates", "sandbox", "missing_toolchain", "library_checker", "missing_cases",
}

// A SettingsFile is a file whose top-level keys are laid over a manifest's. Its problems are not read.
type SettingsFile struct {
	Dir         disk.Dir
	Name, Shown string
	// FromProject leads from the project's folder to Dir, which is what {project} means in this file.
	FromProject string
	// IsPersonal marks the user's own settings, which alone may set the sandbox's mode.
	IsPersonal bool
}

// A Setting is a value in force, with the place where it was written.
type Setting struct {
	Key, Value string
	File       string
	Line       int
}

// A template is a file from which new solutions in a language start.
type template struct {
	language *model.Language
	file     model.File
}

// ApplySettings lays files over the manifest's settings, each over those before it.
func (m *Manifest) ApplySettings(files []SettingsFile) error {
	for _, file := range files {
		root, err := yamlfile.Read(file.Dir, file.Name, file.Shown)
		if yamlfile.SaysEmpty(err) {
			continue
		} else if err != nil {
			return err
		}
		if file.FromProject != "." {
			rebase(root, "{project}/"+file.FromProject)
		}
		// The file's paths start from its own folder.
		own := m.FS
		m.FS = file.Dir
		p := &parser{reader: reader{file: file.Shown}, Manifest: m, isPersonal: file.IsPersonal}
		if !file.IsPersonal {
			p.origin = m.addFile(file.Dir.Path(file.Name), file.Shown)
		}
		p.readRemoved(p.readSettings(root)["removed"])
		m.FS = own
		if err := cmp.Or(p.tooDeep, errors.Join(p.faults...)); err != nil {
			return err
		}
	}
	return nil
}

func rebase(n *yaml.Node, project string) {
	n.Value = strings.ReplaceAll(n.Value, "{project}", project)
	for _, child := range n.Content {
		rebase(child, project)
	}
}

// HasOnlySettings reports whether a file is a valid YAML mapping without problems, or is empty.
func HasOnlySettings(fsys fs.FS, name string) bool {
	root, err := yamlfile.Read(fsys, name, name)
	if err != nil {
		return yamlfile.SaysEmpty(err)
	}
	r := &reader{}
	hasProblems := slices.ContainsFunc(r.pairs(root, ""), func(entry pair) bool {
		return entry.key.Value == "problems" && !isEmpty(entry.value)
	})
	return !hasProblems && len(r.faults) == 0
}

func isEmpty(n *yaml.Node) bool {
	if n == nil || isNull(n) {
		return true
	}
	return n.Kind == yaml.MappingNode && len(n.Content) == 0
}

// readSettings reads all that is not a problem. It returns the top-level keys, or nil if the version is unknown.
func (p *parser) readSettings(root *yaml.Node) map[string]*yaml.Node {
	if root.Kind == yaml.MappingNode {
		// A newer manifest's unknown keys would only distract from the cause.
		for i := 0; i+1 < len(root.Content); i += 2 {
			if version := p.resolve(root.Content[i+1]); root.Content[i].Value == "version" && version.Value != "1" {
				p.failf(version, "version is %s, but this Gavel reads only version 1; write `version: 1`, or upgrade Gavel", describe(version))
				return nil
			}
		}
	}
	fields := p.fields(root, "the manifest", slices.Concat([]string{"version"}, settingKeys, []string{"problems", "removed"})...)
	p.readLimits(&p.limits, fields["limits"])
	if err := model.CompleteLimits(&p.limits); err != nil {
		p.failInFields(root, err)
		p.limits = model.DefaultLimits // so that no problem repeats the fault
	}
	p.readLanguages(fields["languages"])
	p.readInclude(fields["include"])
	p.readTemplates(fields["templates"])
	p.readGrants(fields["sandbox"])
	p.readVerification(fields)
	var missing string
	set(&p.reader, &missing, fields["missing_toolchain"], "missing_toolchain", oneOf("error", "skip"))
	if missing != "" {
		p.optional = missing == "skip"
	}
	for _, key := range settingKeys {
		if fields[key] != nil && len(p.faults) == 0 {
			p.record(key, fields[key])
		}
	}
	return fields
}

// record adds to Settings the values under a key. They replace the earlier ones, unless that key's values add up.
func (p *parser) record(key string, n *yaml.Node) {
	if n.Kind == yaml.MappingNode {
		for _, entry := range p.pairs(n, key) {
			p.record(key+"."+entry.key.Value, entry.value)
		}
		return
	}
	var words []string
	for _, item := range p.items(n) {
		words = append(words, item.Value)
	}
	addsUp := slices.Contains([]string{"include", "sandbox.read", "sandbox.write"}, key) || strings.HasSuffix(key, ".env")
	p.Settings = slices.DeleteFunc(p.Settings, func(earlier Setting) bool { return earlier.Key == key && !addsUp })
	p.Settings = append(p.Settings, Setting{Key: key, Value: strings.Join(words, " "), File: p.file, Line: n.Line})
}

func (p *parser) readInclude(n *yaml.Node) {
	var folders []string
	for _, item := range p.items(n) {
		for _, folder := range p.readPaths(item, "an include folder") {
			if info, err := os.Stat(folder); err == nil && !info.IsDir() {
				p.failf(item, "%s is a file; under `include`, name the folder that holds it", item.Value)
			}
			folders = append(folders, filepath.Clean(folder))
		}
	}
	// The nearer settings are searched first.
	p.Include = append(folders, p.Include...)
}

func (p *parser) readTemplates(n *yaml.Node) {
	if n == nil {
		return
	}
	for _, entry := range p.pairs(n, "templates") {
		var named *model.Language
		set(&p.reader, &named, entry.key, "templates", p.Languages.Named)
		paths := p.expand(underHome(entry.value), "a template")
		if len(paths) > 1 {
			p.failf(entry.value, "%d files match, but a template is one file; name it", len(paths))
		}
		if named != nil && len(paths) == 1 {
			p.templates = append(p.templates, template{named, model.File{FS: p.FS, Path: paths[0]}})
		}
	}
}

// Template is the user's own start of a solution in a language, or else in one of the same syntax, as cpp is for cpp20.
func (m *Manifest) Template(l *model.Language) (source string, found bool, err error) {
	var file *model.File
	for _, t := range m.templates {
		if language.SameSyntax(t.language, l) {
			file = &t.file
		}
	}
	for _, t := range m.templates {
		if t.language.Name == l.Name {
			file = &t.file
		}
	}
	if file == nil {
		return "", false, nil
	}
	content, err := disk.ReadText(file.FS, file.Path)
	if err != nil {
		return "", true, fmt.Errorf("cannot read the template %s: %w", file.Path, disk.Reason(err))
	}
	return string(content), true, nil
}

func (p *parser) readGrants(n *yaml.Node) {
	if n == nil {
		return
	}
	fields, _ := p.readSandbox(n)
	p.Grants.Env = append(p.Grants.Env, p.readEnv(fields["env"])...)
	p.Grants.Inherited = append(p.Grants.Inherited, p.inheritedNames(fields["env"])...)
	for _, item := range p.items(fields["read"]) {
		paths := p.readPaths(item, "a granted file")
		p.Grants.Read = append(p.Grants.Read, paths...)
		if disk.IsGlob(item.Value) {
			p.Grants.Matched = append(p.Grants.Matched, paths...)
		}
	}
	for _, item := range p.items(fields["write"]) {
		paths := p.readPaths(item, "a granted file")
		p.Grants.Write = append(p.Grants.Write, paths...)
		p.origin.noteWritten(item.Line, paths)
	}
}

// readPaths gives the absolute paths of files or folders that exist.
func (p *parser) readPaths(n *yaml.Node, what string) []string {
	var paths []string
	dir, onDisk := p.FS.(disk.Dir)
	for _, item := range p.items(n) {
		for _, name := range p.expand(underHome(item), what) {
			if !onDisk {
				p.failf(item, "only a project on disk can grant paths; remove them")
				return nil
			}
			paths = append(paths, dir.Path(name))
		}
	}
	return paths
}

// underHome puts the user's home folder in place of a path's leading ~.
func underHome(n *yaml.Node) *yaml.Node {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(n.Value, "~/") {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: filepath.Join(home, n.Value[2:]), Line: n.Line}
	}
	return n
}

// ReadSandboxMode reads sandbox.mode, and nothing else, from the personal settings. It is "" if they have none.
func ReadSandboxMode(path string) (mode string, err error) {
	root, err := yamlfile.Read(disk.Dir(filepath.Dir(path)), filepath.Base(path), path)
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
