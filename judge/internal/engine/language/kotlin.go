package language

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

var kotlinSupport = Support{
	Syntax:           "kotlin",
	Definitions:      kotlinDefinitions,
	Skeleton:         "fun main() {\n    val input = System.`in`.bufferedReader()\n}\n",
	Tools:            []Tool{{Names: []string{"kotlinc"}, VersionArg: "-version", VersionEnv: []string{"JAVA_OPTS=-XX:-PrintWarnings"}}},
	SlowCompiler:     true,
	CompiledTogether: true,
	FindMain:         findMainClass,
	readCrash:        readJava,
	threadDeath:      javaSupport.threadDeath,
	stackOverflow:    javaSupport.stackOverflow,
}

// kotlinFileClass holds the functions of the solution's copy that are outside any class.
const kotlinFileClass = "Gavel_solutionKt"

func kotlinDefinitions() []*model.Language {
	const jar = "{out}/solution.jar"
	l := javaDefinitions()[0]
	l.Name = "kotlin"
	l.Extensions = strings.Fields(".kt")
	// The script that starts the compiler gives the JVM an option of which it warns.
	l.Compile = strings.Fields("kotlinc -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-XX:-PrintWarnings " +
		"-J-Xss64m -J-Xmx1g -J-Djava.io.tmpdir=" + TempDir + " {flags} -include-runtime -d " + jar + " {source}")
	// The JVM is set up as it is for Java, but the flags are the compiler's.
	l.Run = append(l.Run[:slices.Index(l.Run, "{flags}")], "-cp", jar, "{main}")
	l.Hello = "fun main() { println(\"hello\") }\n"
	return []*model.Language{l}
}
