package build

import (
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// Placeholders are the words that a language's commands may hold.
var Placeholders = []string{"{source}", "{exe}", "{out}", "{flags}", "{main}", "{memory_mb}", "{memory_kb}", "{stack_kb}", "{heap_mb}", "{project}"}

// Languages returns the built-in languages. Where several share an extension,
// the first has it.
func Languages() []*model.Language {
	words := strings.Fields
	// LeakSanitizer, if a manifest's flags bring it in, cannot work while traced.
	nativeEnv := []string{"ASAN_OPTIONS=detect_leaks=0", "LSAN_OPTIONS=detect_leaks=0"}
	cpp := func(name, standard string) *model.Language {
		return &model.Language{
			Name: name, Syntax: model.CPP, Extensions: words(".cpp .cc .cxx .c++ .C"),
			Compile: words("g++ -DONLINE_JUDGE {flags} -o {exe} {source}"), Flags: words("-O2 -std=" + standard),
			Run: words("{exe}"), Env: nativeEnv,
			OutOfMemory: []string{"an instance of 'std::bad_alloc'", "exception of type std::bad_alloc"},
			Hello:       "#include <iostream>\nint main() { std::cout << \"hello\\n\"; }\n",
		}
	}
	languages := []*model.Language{
		{
			Name: "c", Syntax: model.C, Extensions: words(".c"),
			Compile: words("gcc -DONLINE_JUDGE {flags} -o {exe} {source} -lm"), Flags: words("-O2 -std=gnu17"),
			Run: words("{exe}"), Env: nativeEnv,
			Hello: "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n",
		},
		cpp("cpp", "gnu++17"), cpp("cpp20", "gnu++20"), cpp("cpp23", "gnu++2b"),
		{
			Name: "go", Syntax: model.Go, Extensions: words(".go"),
			Compile: words("go build -ldflags=-w {flags} -o {exe} {source}"),
			Run:     words("{exe}"),
			// CPU time is summed over threads, so it must not depend on the cores.
			Env:         []string{"GOMAXPROCS=1", "GOMEMLIMIT={heap_mb}MiB"},
			OutOfMemory: []string{"runtime: out of memory", "fatal error: out of memory"},
			Hello:       "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(\"hello\") }\n",
		},
		{
			Name: "java", Syntax: model.Java, Extensions: words(".java"),
			Compile: words("javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx1g " +
				"-encoding UTF-8 -proc:none -d {out} {source}"),
			// A small young generation leaves most of the heap for one large array.
			// Starting at half the limit leaves room for a deep stack beside garbage.
			// G1 would start sooner, but rounds large arrays up to whole regions, and
			// so runs out of heap early. Cipher instructions are dear to set up.
			Run: words("java -XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:NewRatio=15 -XX:ActiveProcessorCount=1 " +
				"-XX:-UsePerfData -XX:+DisableAttachMechanism -Xlog:disable -XX:+DisplayVMOutputToStderr " +
				"-XX:-UseContainerSupport -XX:-UseAES -XX:+UnlockDiagnosticVMOptions -XX:-UseGHASHIntrinsics -XX:-UseBASE64Intrinsics " +
				"-XX:MaxRAM={memory_mb}m -XX:InitialRAMPercentage=50 -Xmx{memory_mb}m -Xss{stack_kb}k -DONLINE_JUDGE=true -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. {flags} -cp {out} {main}"),
			MemoryAllowance: 64 * model.MB,
			OutOfMemory:     []string{"OutOfMemoryError: Java heap space", "OutOfMemoryError: Requested array size", "OutOfMemoryError: Cannot reserve", "OutOfMemoryError thrown from"},
			Hello:           "public class Main { public static void main(String[] a) { System.out.println(\"hello\"); } }\n",
		},
		{
			Name: "python", Syntax: model.Python, Extensions: words(".py .py3"),
			// Only the syntax is checked, so that a typing slip is CE and not 266 REs.
			Compile: []string{"python3", "-IS", "-c",
				"import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')", "{source}"},
			Run:         words("python3 -B {flags} {source}"),
			Env:         words("PYTHONHASHSEED=0 PYTHONUTF8=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"),
			OutOfMemory: []string{"\nMemoryError", "ArrayMemoryError"},
			Hello:       "print('hello')\n",
		},
		{
			Name: "rust", Syntax: model.Rust, Extensions: words(".rs"),
			Compile: words("rustc --cfg ONLINE_JUDGE --crate-name solution -C strip=debuginfo {flags} -o {exe} {source}"), Flags: words("-O --edition 2021"),
			Run:         words("{exe}"),
			OutOfMemory: []string{" bytes failed\n"},
			Hello:       "fn main() { println!(\"hello\"); }\n",
		},
		{
			Name: "javascript", Syntax: model.JavaScript, Extensions: words(".js .cjs .mjs"),
			Compile:         words("node --check {source}"),
			Run:             words("node --max-old-space-size={memory_mb} --stack-size={stack_kb} {flags} {source}"),
			MemoryAllowance: 64 * model.MB,
			OutOfMemory:     []string{"JavaScript heap out of memory", "Array buffer allocation failed", "Fatal JavaScript out of memory", "Fatal JavaScript invalid size"},
			Hello:           "console.log('hello');\n",
		},
		{Name: Executable, Run: words("{exe}")},
	}
	for _, language := range languages {
		language.TimeFactor = 1
	}
	return languages
}

// Executable is the language of ready-built programs.
const Executable = "executable"
