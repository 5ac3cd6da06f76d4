package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Languages are the built-in languages, as a manifest has changed them.
type Languages struct {
	All         []*model.Language
	byExtension map[string]*model.Language
	builtin     []*model.Language
}

func builtinLanguages() *Languages {
	l := &Languages{All: language.Builtin(), byExtension: map[string]*model.Language{}}
	l.builtin = slices.Clone(l.All)
	for _, language := range slices.Backward(l.All) {
		for _, extension := range language.Extensions {
			l.byExtension[extension] = language
		}
	}
	return l
}

func (l *Languages) find(name string) *model.Language {
	if i := slices.IndexFunc(l.All, func(language *model.Language) bool { return language.Name == name }); i >= 0 {
		return l.All[i]
	}
	return nil
}

// Named finds a language by its name, or by an extension such as "py".
func (l *Languages) Named(name string) (*model.Language, error) {
	for _, language := range []*model.Language{l.find(name), l.find(strings.ToLower(name)), l.byExtension["."+strings.ToLower(name)]} {
		if language != nil {
			return language, nil
		}
	}
	var names []string
	for _, language := range l.All {
		names = append(names, language.Name)
	}
	return nil, &model.CurableError{Cause: fmt.Sprintf("there is no language %q", name), Cure: text.Suggest(name, names)}
}

// begin returns the language of a name, which it adds if need be. Unless base is nil, that becomes a copy of base.
func (l *Languages) begin(name string, base *model.Language) *model.Language {
	language := l.find(name)
	if language == nil {
		language = &model.Language{TimeFactor: 1}
		l.All = append(l.All, language)
	}
	*language = *cmp.Or(base, language)
	language.Name = name
	return language
}

// Define changes the language of a name, or adds one. If base is not "", the language begins as a copy of that.
func (l *Languages) Define(name, base string, change func(*model.Language)) error {
	if name == "" {
		return errors.New("it has no name; give it one")
	}
	copied, err := l.Named(base)
	if base != "" && err != nil {
		return err
	}
	language := l.begin(name, copied)
	inherited := language.Extensions
	change(language)
	if !slices.Equal(language.Extensions, inherited) {
		for _, extension := range language.Extensions {
			l.byExtension[extension] = language
		}
	}
	if len(language.Run) == 0 {
		return fmt.Errorf("%s has no command to run; add one, or a base to take it from", name)
	}
	if slices.Contains(language.Flags, "{flags}") {
		return errors.New("flags cannot hold {flags}; write them all out")
	}
	return cmp.Or(placeholderFaults(slices.Concat(language.Compile, language.Flags, language.Run), "a command")...)
}

func (p *parser) readLanguages(n *yaml.Node) {
	if n == nil {
		return
	}
	for _, entry := range p.pairs(n, "languages") {
		name := entry.key.Value
		before := len(p.faults)
		fields := p.fields(entry.value, "language "+name,
			"base", "program", "extensions", "compile", "flags", "run", "env", "time_factor", "memory_allowance", "out_of_memory", "hello",
			"prompts")
		p.Languages.dropShadowedLanguages(name, fields)
		if alias, err := p.Languages.Named(name); err == nil && fields["run"] == nil && fields["base"] == nil {
			name = alias.Name
		}
		var base *model.Language
		set(&p.reader, &base, fields["base"], "base", p.Languages.Named)
		language := p.Languages.begin(name, base)
		inherited := *language
		p.readLanguage(language, fields)
		p.readPrompts(language, fields["prompts"])
		p.origin.noteLanguage(entry.key.Line, inherited, *language)
		switch {
		case len(p.faults) > before:
		case len(language.Run) == 0:
			p.failf(entry.key, "the new language %s has no `run` command; add one, or a `base` to take it from", name)
		case fields["flags"] != nil && !slices.Contains(slices.Concat(language.Compile, language.Run), "{flags}"):
			p.failf(fields["flags"], `no command of %s takes the flags; put "{flags}" in compile or run`, name)
		}
	}
}

func (p *parser) readLanguage(language *model.Language, fields map[string]*yaml.Node) {
	for key, words := range map[string]*[]string{"compile": &language.Compile, "flags": &language.Flags, "run": &language.Run} {
		if fields[key] != nil {
			*words = p.readCommand(fields[key], key)
		}
	}
	if slices.Contains(language.Flags, "{flags}") {
		p.failf(fields["flags"], "flags cannot hold {flags}; write them all out")
	}
	if program, ok := p.scalar(fields["program"], "program"); ok && len(language.Run) > 0 {
		replaced := slices.Concat(language.Compile, language.Run)[0]
		for _, command := range []*[]string{&language.Compile, &language.Run} {
			if len(*command) > 0 && (*command)[0] == replaced {
				*command = append([]string{program}, (*command)[1:]...)
			}
		}
	}
	if fields["extensions"] != nil {
		language.Extensions = nil
		for _, extension := range p.readTexts(fields["extensions"], "an extension") {
			extension = "." + strings.TrimLeft(extension, "*.")
			language.Extensions = append(language.Extensions, extension)
			p.Languages.byExtension[extension] = language
		}
	}
	if fields["out_of_memory"] != nil {
		language.OutOfMemory = p.readTexts(fields["out_of_memory"], "out_of_memory")
	}
	set(&p.reader, &language.Hello, fields["hello"], "hello", parseText)
	language.Env = slices.Concat(language.Env, p.readEnv(fields["env"]))
	language.Inherited = slices.Concat(language.Inherited, p.inheritedNames(fields["env"]))
	set(&p.reader, &language.MemoryAllowance, fields["memory_allowance"], "memory_allowance", func(s string) (int64, error) {
		if strings.TrimRight(s, " KMGiB") == "0" {
			return 0, nil
		}
		return model.ParseSize(s)
	})
	set(&p.reader, &language.TimeFactor, fields["time_factor"], "time_factor", model.ParseFactor)
}

func (p *parser) readPrompts(l *model.Language, n *yaml.Node) {
	if n == nil {
		return
	}
	if language.Of(l).HasPrompts == nil {
		p.failf(n, "only Python's prompts can be told from its other output; remove `prompts`")
	}
	keeps := true
	set(&p.reader, &keeps, n, "prompts", parseBool)
	l.Env = slices.DeleteFunc(slices.Clone(l.Env), func(setting string) bool { return setting == language.NoPrompts })
	if !keeps {
		l.Env = append(l.Env, language.NoPrompts)
	}
}

func (p *parser) readTexts(n *yaml.Node, what string) []string {
	var texts []string
	for _, item := range p.items(n) {
		if s, ok := p.scalar(item, what); ok {
			texts = append(texts, s)
		}
	}
	return texts
}

// readCommand takes a list of arguments, or one string of plain words.
func (p *parser) readCommand(n *yaml.Node, what string) []string {
	words := p.readTexts(n, "a word of "+what)
	if n.Kind == yaml.ScalarNode {
		words = strings.Fields(n.Value)
		if strings.ContainsAny(n.Value, `"'|&;<>`) {
			p.failf(n, "%s is not read by a shell; write it as a list, with an item for each argument", what)
		}
	}
	for _, fault := range placeholderFaults(words, what) {
		p.failf(n, "%v", fault)
	}
	return words
}

func placeholderFaults(words []string, what string) (faults []error) {
	pattern := text.Pattern(`\$?\{[A-Za-z_-]+\}`)
	for _, word := range words {
		for _, placeholder := range pattern.FindAllString(word, -1) {
			if placeholder[0] != '$' && !slices.Contains(build.Placeholders, placeholder) {
				suggestion := text.Suggest(placeholder, build.Placeholders)
				faults = append(faults, fmt.Errorf("unknown placeholder %s in %s; %s", placeholder, what, suggestion))
			} else if placeholder == "{flags}" && word != placeholder {
				faults = append(faults, fmt.Errorf("{flags} is part of a longer word in %s; make it an argument of its own", what))
			}
		}
	}
	return faults
}

// readEnv takes {NAME: value}, or a list of NAME=value and of bare names, whose
// values are the caller's.
func (p *parser) readEnv(n *yaml.Node) []string {
	var env []string
	if n != nil && n.Kind == yaml.MappingNode {
		for _, entry := range p.pairs(n, "env") {
			if value, ok := p.scalar(entry.value, entry.key.Value); ok {
				env = append(env, entry.key.Value+"="+value)
			}
		}
		return env
	}
	for _, setting := range p.readTexts(n, "a variable") {
		if strings.Contains(setting, "=") {
			env = append(env, setting)
			continue
		}
		p.origin.noteVariable(n.Line, setting)
		if value, ok := os.LookupEnv(setting); ok {
			env = append(env, setting+"="+value)
		}
	}
	return env
}

// inheritedNames lists the variables to which readEnv gives the caller's values.
func (p *parser) inheritedNames(n *yaml.Node) (names []string) {
	if n == nil || n.Kind == yaml.MappingNode {
		return nil
	}
	for _, item := range p.items(n) {
		if _, isSet := os.LookupEnv(item.Value); isSet {
			names = append(names, item.Value)
		}
	}
	return names
}
