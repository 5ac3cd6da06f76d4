package language

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// HeaderFolders are where a C or C++ compiler is told to look for headers, in its order.
type HeaderFolders struct {
	Quoted []string // for #include "…" only
	Any    []string
}

// WithoutUserHeaders returns a language as another judge would have it: without the user's folders of headers, forced
// includes and macros. It also returns those folders, with library among them. It returns nil unless l is C or C++.
func WithoutUserHeaders(l *model.Language, projectDir string, library []string) (*model.Language, HeaderFolders) {
	if l.Syntax != cSupport.Syntax && l.Syntax != cppSupport.Syntax {
		return nil, HeaderFolders{}
	}
	options := strings.Fields("-I -iquote -isystem -idirafter -include -imacros -D")
	folders := map[string][]string{}
	strip := func(args []string) (kept []string) {
		for i := 0; i < len(args); i++ {
			at := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(args[i], option) })
			if at < 0 {
				kept = append(kept, args[i])
				continue
			}
			option := options[at]
			value := args[i][len(option):]
			if value == "" && i+1 < len(args) {
				i++
				value = args[i]
			}
			if option == "-D" && strings.HasPrefix(value, "ONLINE_JUDGE") {
				kept = append(kept, option+value)
			}
			value = strings.ReplaceAll(value, "{project}", projectDir)
			if !filepath.IsAbs(value) {
				value = filepath.Join(projectDir, value)
			}
			folders[option] = append(folders[option], value)
		}
		return kept
	}
	plain := *l
	plain.Compile = strip(l.Compile)
	plain.Flags = strip(l.Flags)
	anyKind := slices.Concat(folders["-I"], library, folders["-isystem"], folders["-idirafter"])
	return &plain, HeaderFolders{Quoted: folders["-iquote"], Any: slices.DeleteFunc(anyKind, holdsSystemHeaders)}
}

func holdsSystemHeaders(folder string) bool {
	folder = filepath.Clean(folder) + "/"
	return strings.HasPrefix(folder, "/usr/include/") || strings.HasPrefix(folder, "/usr/lib/")
}
