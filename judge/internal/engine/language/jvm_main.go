package language

import (
	"archive/zip"
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// findMainClass is Support.FindMain for the JVM. The suggestion stands if it has a main, or if no class has.
func findMainClass(files map[string][]byte, suggested string) string {
	var mains []string
	note := func(name string, content []byte) {
		if class, isClass := strings.CutSuffix(name, ".class"); isClass && hasStaticMain(content) {
			mains = append(mains, strings.ReplaceAll(class, "/", "."))
		}
	}
	for name, content := range files {
		note(strings.TrimPrefix(name, OutDir+"/"), content)
		jar, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil || path.Ext(name) != ".jar" {
			continue
		}
		for _, entry := range jar.File {
			isRuntime := strings.HasPrefix(entry.Name, "kotlin/") || strings.HasPrefix(entry.Name, "META-INF/")
			if !isRuntime {
				class, _ := fs.ReadFile(jar, entry.Name)
				note(entry.Name, class)
			}
		}
	}
	// Since Java 25, a main need not be static, so a suggested class that mentions one is left as it is.
	mayHaveMain := bytes.Contains(files[path.Join(OutDir, strings.ReplaceAll(suggested, ".", "/")+".class")], []byte("\x00\x04main"))
	if len(mains) == 0 || mayHaveMain {
		return suggested
	}
	// The class that Kotlin makes of the solution's own file comes first, and then the outermost.
	isOwn := func(class string) bool { return strings.HasSuffix(class, kotlinFileClass) }
	if at := slices.IndexFunc(mains, isOwn); at >= 0 {
		return mains[at]
	}
	return slices.MinFunc(mains, func(a, b string) int {
		return cmp.Or(strings.Count(a, "$")-strings.Count(b, "$"), strings.Compare(a, b))
	})
}

// A classReader reads a class file. Past the end it gives zeros.
type classReader []byte

func (r *classReader) take(size int) []byte {
	taken := (*r)[:min(size, len(*r))]
	*r = (*r)[len(taken):]
	return taken
}

func (r *classReader) number(size int) (n int) {
	for _, b := range r.take(size) {
		n = n<<8 | int(b)
	}
	return n
}

// texts reads the constant pool, and gives its texts by their index.
func (r *classReader) texts() map[int]string {
	const textTag, longTag, doubleTag = 1, 5, 6
	sizeByTag := map[int]int{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}
	texts := map[int]string{}
	for i, count := 1, r.number(2); i < count; i++ {
		tag := r.number(1)
		r.take(sizeByTag[tag])
		switch tag {
		case textTag:
			texts[i] = string(r.take(r.number(2)))
		case longTag, doubleTag:
			i++ // These take two places.
		}
	}
	return texts
}

// hasStaticMain reports whether a class file has the method public static void main(String[]).
func hasStaticMain(class []byte) bool {
	const publicStatic = 0x9
	r := classReader(class)
	r.take(8) // the magic number and the version
	texts := r.texts()
	r.take(6)               // the class's flags, name and superclass
	r.take(2 * r.number(2)) // its interfaces
	// The fields and the methods are two lists of the same form.
	for range 2 {
		for range r.number(2) {
			flags := r.number(2)
			name := texts[r.number(2)]
			descriptor := texts[r.number(2)]
			if flags&publicStatic == publicStatic && name == "main" && descriptor == "([Ljava/lang/String;)V" {
				return true
			}
			for range r.number(2) {
				r.take(2)
				r.take(r.number(4))
			}
		}
	}
	return false
}
