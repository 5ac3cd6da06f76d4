package language

import (
	"cmp"
	_ "embed"
	"errors"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/text"
)

var javaTests = Tests{
	Unit: javaTestUnit, Entry: `\bvoid\s+main\s*\(`, EntryName: "a method main", MissingLibrary: missingJavaTuples,
	FitWhole: fitWholeJava, ReplaceLibraries: replaceJavaTuples,
}

//go:embed drivers/tests.java.in
var javaTestDriver string

func javaTestUnit(s *Support, j Joined) Unit {
	code := strings.TrimSpace(text.LinePattern(javaSkipped).ReplaceAllString(j.Tests, " "))
	var u Unit
	var main string
	if text.LinePattern(`\A(?:package|import|public\s+(?:final\s+)?class)\b`).MatchString(code) {
		name := cmp.Or(outlineJava([]byte(j.Tests)).public, "gavel_tests")
		u = s.joinApart(j, name+".java")
		main = javaMain([]byte(j.Tests), name)
	} else {
		u = s.Join(j)
		// A main of the solution's own must not be taken for that of the tests.
		before := text.LinePattern(`\bmain\b`).ReplaceAllString(j.Prefix+j.Solution, "other")
		main = javaMain([]byte(before+"\n"+j.Tests), ownStem)
	}
	u.Main = DriverMark
	u.addSource(DriverMark+".java", []byte(strings.NewReplacer(
		"$MAIN", strconv.Quote(main), "$FILE", strconv.Quote(u.Layout.tests().File), "$FIRST_LINE", strconv.Itoa(u.Layout.tests().First),
	).Replace(javaTestDriver)))
	if strings.Contains(j.Prefix+j.Solution+j.Tests, javaTuples) {
		// An import of the whole package then compiles, whether or not the library is installed.
		u.addSource("gavel_tuples.java", []byte("package "+javaTuples+"; class gavel_tuples {}\n"))
	}
	return u
}

// javaTuples is a library that all of MultiPL-E's prompts import, and few use.
const javaTuples = "org.javatuples"

//go:embed drivers/pair.java.in
var javaPair string

// replaceJavaTuples supplies Pair, which is all of that library that MultiPL-E's tests use.
func replaceJavaTuples(j *Joined) {
	imported := text.LinePattern(`import org\.javatuples\.(\*|Pair);`)
	j.Prefix = imported.ReplaceAllString(j.Prefix, "")
	if strings.Contains(j.Prefix+j.Solution+j.Tests, "Pair") && !strings.Contains(j.Solution, "\nclass Pair") {
		j.Tests += "\n" + javaPair
	}
	j.Solution = imported.ReplaceAllString(j.Solution, "")
}

// fitWholeJava opens the solution's last class, since the tests are a method of that, and close it.
func fitWholeJava(j *Joined, _ string) {
	setMainAside(j, "void")
	j.Prefix = "import java.util.*;\n"
	code := text.LinePattern(javaSkipped).ReplaceAllStringFunc(j.Solution, func(skipped string) string {
		return strings.Repeat(" ", len(skipped))
	})
	if end := strings.LastIndex(code, "}"); end >= 0 {
		j.Solution = j.Solution[:end]
	}
}

func missingJavaTuples(tests, output string) error {
	if !strings.Contains(tests, javaTuples) {
		return nil
	}
	code := text.LinePattern(javaSkipped).ReplaceAllString(tests, " ")
	const missing = `symbol: +(?:class|variable) (Unit|Pair|Triplet|Quartet|Quintet|Sextet|Septet|Octet|Ennead|Decade)$`
	for _, m := range text.FindAll(missing, output) {
		if text.LinePattern(`\b` + m[1] + `\b`).MatchString(code) {
			return errors.New("the tests need the library " + javaTuples + ", which is not on Java's class path; " +
				"add its jar as docs/languages.md shows")
		}
	}
	return nil
}
