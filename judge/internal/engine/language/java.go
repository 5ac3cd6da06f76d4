package language

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/engine/language/crash"
	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

var javaSupport = Support{
	Syntax:      "java",
	Definitions: javaDefinitions,
	Skeleton: `import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    }
}
`,
	Class: &javaClass,
	Tests: &javaTests,
	Tools: []Tool{
		{
			Names: []string{"javac"}, VersionArg: "-version",
			LocateArgs: []string{"-J-XshowSettings:properties", "-version"}, LocatePattern: javaHome, LocatesHome: true,
		},
		{
			Names:      []string{"java"},
			LocateArgs: []string{"-XshowSettings:properties", "-version"}, LocatePattern: javaHome, LocatesHome: true,
		},
	},
	Packages: &PackageRule{
		Missing: `package ([a-z]\w*(?:\.[a-z]\w*)+) does not exist`,
		Probe:   "import %s.*;\npublic class Main { public static void main(String[] a) {} }\n",
	},
	PlainFlags:       []string{"-ea"},
	FindMain:         findMainClass,
	Settings:         []string{"/etc/java*"},
	CompilerFaults:   []string{"error occurred during initialization of vm", "unable to create native thread"},
	CompiledTogether: true,
	addCompanion:     addJavaCompanion,
	unit:             javaUnit,
	RunCompiler:      runJavac,
	PrepareRun:       useClassData,
	readCrash:        readJava,
	threadDeath:      `Exception in thread "[^"\n]*" .*\n(?:(?:\t|Caused by: ).*\n)+`,
	stackOverflow:    "StackOverflowError",
	Debug:            debugJava,
}

const javaHome = `java\.home = (.*?)(?:/jre)?\n`

func javaDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "java", Extensions: strings.Fields(".java"),
		Compile: strings.Fields("javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx1g " +
			"-encoding UTF-8 -proc:none -d {out} {source}"),
		// A small young generation leaves most of the heap for one large array.
		// Starting at half the limit leaves room for a deep stack beside garbage.
		// G1 would start sooner, but rounds large arrays up to whole regions, and
		// so runs out of heap early. Cipher instructions are dear to set up.
		Run: strings.Fields("java -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:NewRatio=15 -XX:ActiveProcessorCount=1 " +
			"-XX:-UsePerfData -XX:+DisableAttachMechanism -Xlog:disable -XX:+DisplayVMOutputToStderr " +
			"-XX:-UseContainerSupport -XX:-UseAES -XX:+UnlockDiagnosticVMOptions -XX:-UseGHASHIntrinsics -XX:-UseBASE64Intrinsics " +
			"-XX:MaxRAM={memory_mb}m -XX:InitialRAMPercentage=50 -Xmx{memory_mb}m -Xss{stack_kb}k " +
			"-DONLINE_JUDGE=true -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. {flags} -cp {out} {main}"),
		MemoryAllowance: 64 * model.MB,
		OutOfMemory: []string{
			"OutOfMemoryError: Java heap space",
			"OutOfMemoryError: Requested array size",
			"OutOfMemoryError: Cannot reserve",
			"OutOfMemoryError thrown from",
		},
		Hello: "public class Main { public static void main(String[] a) { System.out.println(\"hello\"); } }\n",
	}}
}

// A javaOutline is what must be known of a source to name its file and run it.
type javaOutline struct {
	pkg    string
	public string // the public top-level type
	main   string // the type that has a main method, as the JVM names it
	// compact says that main is outside every type. The file is then itself a class, named after it.
	compact bool
}

const javaSkipped = `//[^\r\n]*|/\*(?s:.*?)\*/|"""(?s:\\.|.)*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`

func outlineJava(source []byte) javaOutline {
	code := regexp.MustCompile(javaSkipped).ReplaceAll(withoutUnicodeEscapes(source), []byte(" "))
	tokens := text.Pattern(`[\pL\pN_$.]+|[{}()\[,;]`).FindAllString(string(code), -1)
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
			isTopLevelMain := next == "main" && len(open) == 0
			o.compact = o.compact || isTopLevelMain
			if next != "main" || len(open) == 0 {
				continue
			}
			// Among mains of one rank the outermost wins, and among those, that of the public class.
			name := strings.Join(open, "$")
			rank := rankJavaMain(static, tokens[i+2:])
			isPreferred := len(open) < mainDepth || name == o.public
			winsTie := rank == mainRank && isPreferred
			if rank > mainRank || winsTie {
				o.main = name
				mainRank, mainDepth = rank, len(open)
			}
		}
	}
	return o
}

// withoutUnicodeEscapes does what the compiler does first. An escape may end a comment, or spell a name.
func withoutUnicodeEscapes(source []byte) []byte {
	return text.LinePattern(`\\\\|\\u+[[:xdigit:]]{4}`).ReplaceAllFunc(source, func(escape []byte) []byte {
		if escape[1] != 'u' {
			return escape
		}
		code, _ := strconv.ParseUint(string(escape[len(escape)-4:]), 16, 16)
		return []byte(string(rune(code)))
	})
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

// javaMain names the class in a source that has a main method, or is "". stem is
// the name of the source's file, without its extension.
func javaMain(source []byte, stem string) string {
	o := outlineJava(source)
	if o.compact {
		return stem
	}
	if o.main == "" || o.pkg == "" {
		return o.main
	}
	return o.pkg + "." + o.main
}

func addJavaCompanion(parts *Parts, file Companion) {
	parts.Companions = append(parts.Companions, file.Path)
	if file.OfGrader && parts.Main == "" {
		parts.Main = javaMain(file.Content, file.stem())
	}
}

// javaUnit names the file after its public class, as the compiler demands.
func javaUnit(source []byte) Unit {
	// Comments in an old code page would otherwise be errors.
	source = bytes.ToValidUTF8(source, []byte("?"))
	o := outlineJava(source)
	if o.compact {
		o.public = ownStem
		o.main = ownStem
	}
	u := singleFile(cmp.Or(o.public, ownStem)+".java", source)
	u.Main = o.qualified(cmp.Or(o.main, o.public, "Main"))
	return u
}

// qualified puts the source's package before the name of a class.
func (o javaOutline) qualified(class string) string {
	if o.pkg == "" {
		return class
	}
	return o.pkg + "." + class
}

var javaSpelling = harness.Spelling{
	Scalars: [...]string{"int", "long", "double", "boolean", "char", "String", "ListNode", "TreeNode", "char"},
	Boxed:   [model.ScalarCount]string{"Integer", "Long", "Double", "Boolean", "Character", model.Letter: "Character"},
	List:    "List<%s>", Void: "void",
	Array: "%s[]", Param: "%s %s", Method: "%s %s(%s)",
	Reserved: `abstract assert boolean break byte case catch char class const continue default do double else enum extends
		false final finally float for goto if implements import instanceof int interface long native new null package
		private protected public return short static strictfp super switch synchronized this throw throws transient
		true try void volatile while`,
}

var javaClass = Class{
	Title:       "Java",
	Position:    2,
	Spelling:    &javaSpelling,
	Zeros:       [model.ScalarCount]string{"0", "0", "0.0", "false", "' '", `""`, "null", "null"},
	Empty:       "new %s {}",
	EmptyList:   "new ArrayList<>()",
	Header:      "import java.util.*;\n\npublic ",
	Skeleton:    "class %s {\n    public %s {\n        %s\n    }\n}\n",
	Return:      "return %s;",
	Prelude:     javaPrelude,
	AddDriver:   addJavaDriver,
	ErrorPrefix: "error: ",
	DriverError: labelledError,
}

//go:embed drivers/Warm.java
var warmSource []byte

func useClassData(ctx context.Context, slot *sandbox.Slot, b *Build) RunHook {
	archive := classData(ctx, slot, b)
	if archive == "" {
		return nil
	}
	return func(spec *sandbox.Spec, dir string) {
		// The cache's own path may hold a colon, at which a JVM would split it.
		link := filepath.Join(dir, "classes.jsa")
		if os.Symlink(archive, link) == nil {
			spec.Argv = slices.Insert(spec.Argv, 1, "-XX:SharedArchiveFile="+link, "-Xshare:auto")
			spec.Read = append(spec.Read, archive)
		}
	}
}

// classData returns an archive of the library classes that solutions commonly
// use, ready parsed, or "" if there is none. It is made with the first Java
// build, so that every solution starts on equal terms. A JVM passes over an
// archive that does not fit it.
func classData(ctx context.Context, slot *sandbox.Slot, b *Build) string {
	if len(b.Language.Compile) == 0 || filepath.Base(b.Language.Run[0]) != "java" {
		return ""
	}
	key := store.NewKey("class data", b.Toolchain.Key(), warmSource)
	path, _ := remember(b, key, func() (string, error) {
		path := b.Store.File(store.Precompiled, key)
		_, failed := b.Store.Get(store.Notes, key)
		if path == "" && !failed && keepsLargeFiles(b.Store) {
			makeClassData(ctx, slot, b, key)
			path = b.Store.File(store.Precompiled, key)
		}
		return path, ctx.Err()
	})
	return path
}

func makeClassData(ctx context.Context, slot *sandbox.Slot, b *Build, key store.Key) {
	const list = TempDir + "/classes"
	compile, err := b.NewCompilation("Warm.java", warmSource)
	defer sandbox.RemoveAll(compile.Dir)
	if err != nil {
		return
	}
	runner := []string{b.Toolchain.Path(b.Language.Run[0]), "-XX:-UsePerfData", "-XX:ActiveProcessorCount=2", "-Xmx256m"}
	java := func(args ...string) *sandbox.Spec {
		spec := *compile
		spec.Argv = slices.Concat(runner, args)
		return &spec
	}
	for _, step := range []*sandbox.Spec{
		compile,
		java("-Xshare:off", "-XX:+UseSerialGC", "-XX:DumpLoadedClassList="+list, "-cp", OutDir, "Warm"),
		// Only G1 can write the archive's heap objects.
		java("-Xshare:dump", "-XX:+UseG1GC", "-XX:SharedClassListFile="+list, "-XX:SharedArchiveFile="+ExeFile),
	} {
		usage, _, err := slot.Run(ctx, step)
		if !b.Toolchain.Unchanged() {
			return
		}
		if err == nil && usage.Ending == sandbox.Exited && usage.Code != 0 && slot.Interference().Severity == sandbox.Undisturbed {
			// This JVM cannot make an archive, so later runs need not try.
			b.Store.Put(store.Notes, key, nil)
		}
		if err != nil || !usage.Succeeded() {
			return
		}
	}
	b.Store.PutFile(store.Precompiled, key, filepath.Join(compile.Dir, ExeFile))
}

func readJava(log string) *crash.Trace {
	const frame = `^\tat .*\((.+):(\d+)\)$`
	start, head := text.FindLast(`Exception in thread "[^"\n]*" (.*)`, log)
	if head == nil {
		return nil
	}
	t := &crash.Trace{Start: start, Cause: head[1], Places: text.FindAll(frame, log[start:])}
	if at, root := text.FindLast(`^Caused by: (.*)`, log[start:]); root != nil {
		t.Cause = root[1]
		t.Places = append(text.FindAll(frame, log[start+at:]), t.Places...)
	}
	t.Cause = text.LinePattern(`^java\.(?:lang|util|io)\.`).ReplaceAllString(t.Cause, "")
	return t
}

func debugJava(d DebugSession) []string {
	if len(d.Compile) == 0 {
		return nil
	}
	const address = "127.0.0.1:5005"
	if d.StopsAtStart {
		place := d.Main + ".main"
		if d.Signature.Method != "" {
			place = d.Signature.Class + "." + d.Signature.Method
		}
		d.Files["jdb.ini"] = []byte("stop in " + place + "\ncont\n")
	}
	jdb := filepath.Join(filepath.Dir(d.Compile[0]), "jdb")
	steps := d.attach("-agentlib:jdwp=transport=dt_socket,server=y,address="+address, jdb, "-sourcepath", SourceDir, "-attach", address)
	return append([]string{text.ShellWords(slices.Insert(d.Compile, 1, "-g"))}, steps...)
}
