package harness

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// A javaOutline is what must be known of a source to name its file and run it.
type javaOutline struct {
	pkg    string
	public string // the public top-level type
	main   string // the type that has a main method, as the JVM names it
	// compact says that main is outside every type. The file is then itself a class, named after it.
	compact bool
}

const javaSkipped = `//[^\n]*|/\*(?s:.*?)\*/|"""(?s:\\.|.)*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

func outlineJava(source []byte) javaOutline {
	code := regexp.MustCompile(javaSkipped).ReplaceAll(source, []byte(" "))
	tokens := regexp.MustCompile(`[\pL\pN_$.]+|[{}()\[,;]`).FindAllString(string(code), -1)
	var o javaOutline
	var open []string // for each open brace, the type whose body it is, or ""
	declared, public, static := "", false, false
	mainRank, mainDepth := 0, 0
	for i, token := range tokens {
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch token {
		case "package":
			o.pkg = next
		case "public":
			public = true
		case "static":
			static = true
		case "class", "interface", "enum", "record":
			if declared == "" && !strings.ContainsAny(next, "{}()[,;") {
				declared = next
			}
			if public && len(open) == 0 {
				o.public = cmp.Or(o.public, declared)
			}
		case "{":
			open = append(open, declared)
			declared, public, static = "", false, false
		case "}":
			open = open[:max(0, len(open)-1)]
			declared, public, static = "", false, false
		case ";":
			declared, public, static = "", false, false
		case "void":
			o.compact = o.compact || next == "main" && len(open) == 0
			if next != "main" || len(open) == 0 {
				continue
			}
			// Among mains of one rank the outermost wins, and among those, that of the public class.
			name := strings.Join(open, "$")
			rank := rankJavaMain(static, tokens[i+2:])
			if rank > mainRank || rank == mainRank && (len(open) < mainDepth || name == o.public) {
				o.main, mainRank, mainDepth = name, rank, len(open)
			}
		}
	}
	return o
}

// rankJavaMain is higher the likelier a method called main is to start the program. tokens are those after its name.
func rankJavaMain(static bool, tokens []string) int {
	const stringArray = `^\((final)?(java\.lang\.)?String[^,()]*(\[|\.\.\.)[^,()]*\)`
	const enough = 10
	parameters := strings.Join(tokens[:min(enough, len(tokens))], "")
	takesArguments, _ := regexp.MatchString(stringArray, parameters)
	switch {
	case takesArguments && static:
		return 4
	case takesArguments: // since Java 25, this and the next can start a program too
		return 3
	case strings.HasPrefix(parameters, "()"):
		return 2
	}
	return 1
}

// JavaMain names the class in a source that has a main method, or is "". stem is
// the name of the source's file, without its extension.
func JavaMain(source []byte, stem string) string {
	o := outlineJava(source)
	if o.compact {
		return stem
	}
	if o.main == "" || o.pkg == "" {
		return o.main
	}
	return o.pkg + "." + o.main
}

func prepareJava(sig *model.Signature, source []byte) Unit {
	// Comments in an old code page would otherwise be errors.
	source = bytes.ToValidUTF8(source, []byte("?"))
	o := outlineJava(source)
	const unnamed = "gavel_solution"
	if o.compact {
		o.public, o.main = unnamed, unnamed
	}
	own := cmp.Or(o.public, unnamed) + ".java"
	u := Unit{Files: map[string][]byte{own: source}, Own: own, Compile: []string{own}, Script: own, Main: cmp.Or(o.main, o.public, "Main")}
	if sig != nil {
		u.Main = DriverMark
		u.Compile = append(u.Compile, DriverMark+".java")
		u.Files[DriverMark+".java"] = javaDriver(o.pkg, sig)
	}
	if o.pkg != "" {
		u.Main = o.pkg + "." + u.Main
	}
	return u
}

func javaDriver(pkg string, sig *model.Signature) []byte {
	// The contestant may well have a class called String.
	name := func(t model.Type) string {
		return strings.Replace(TypeName(model.Java, t), "String", "java.lang.String", 1)
	}
	getter := func(t model.Type) string { return fmt.Sprintf("get%s%d()", kindNames[t.Kind], t.Depth) }
	var methods, reads strings.Builder
	written := map[model.Type]bool{}
	for _, p := range append([]model.Param{{Type: sig.Returns}}, sig.Params...) {
		for t := p.Type; t.Depth > 0 && !written[t]; t = t.Elem() {
			written[t] = true
			fmt.Fprintf(&methods, "static %[1]s %[2]s { %[1]s a = new %[3]s; for (int i = 0; i < a.length; i++) a[i] = %[4]s; return a; }\n",
				name(t), getter(t), strings.Replace(name(t), "[]", "[getInt0()]", 1), getter(t.Elem()))
			fmt.Fprintf(&methods, "static void put(%s a) { if (a == null) { unfit = true; return; } put(a.length); for (%s v : a) put(v); }\n",
				name(t), name(t.Elem()))
		}
	}
	for i, p := range sig.Params {
		fmt.Fprintf(&reads, "%s a%d = %s;\n", name(p.Type), i, getter(p.Type))
	}
	if pkg != "" {
		pkg = "package " + pkg + ";"
	}
	return []byte(strings.NewReplacer(
		"$PACKAGE", pkg, "$CLASS", sig.Class, "$METHODS", methods.String(), "$METHOD", MethodName(model.Java, sig), "$READS", reads.String(),
		"$RETURNS", name(sig.Returns),
		"$ARGS", mapParams(sig, func(i int, _ model.Type) string { return fmt.Sprintf("a%d", i) }),
	).Replace(driverText("driver.java.in")))
}
