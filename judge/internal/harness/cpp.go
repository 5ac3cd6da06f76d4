package harness

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// addCPPDriver includes the driver after the source, which therefore compiles
// exactly as it does alone. The driver includes no header, since one could
// clash with the contestant's names, and undefines every word that it uses.
func addCPPDriver(u *Unit, sig *model.Signature) {
	numbered := func(format string) string {
		return mapParams(sig, func(i int, _ model.Type) string { return fmt.Sprintf(format, i) })
	}
	qualify := strings.NewReplacer("vector", "::std::vector", "string", "::std::string", "<", "< ")
	typed := func(format string) string {
		return mapParams(sig, func(_ int, t model.Type) string { return fmt.Sprintf(format, qualify.Replace(TypeName(model.CPP, t))) })
	}
	method := MethodName(model.CPP, sig)
	var reads strings.Builder
	for i, p := range sig.Params {
		fmt.Fprintf(&reads, "typedef typename plain<P%[1]d>::type T%[1]d; T%[1]d a%[1]d = %s::template get<T%[1]d>();\n", i, cppWire(p.Type))
	}
	driver := strings.NewReplacer(
		"$CLASS_PARAMS", strings.TrimSuffix(", "+numbered("class P%d"), ", "),
		"$CLASS", sig.Class,
		"$METHOD", method,
		"$PARAMS", numbered("P%d"),
		"$ARGS", numbered("static_cast<P%[1]d &&>(a%[1]d)"),
		"$VALUES", typed("%s"),
		"$REFERENCES", typed("%s &"),
		"$SOME_VALUES", typed("some< %s >()"),
		"$SOME_REFERENCES", typed("some< %s & >()"),
		"$READS", reads.String(),
		"$RETURNS", cppWire(sig.Returns),
	).Replace(regexp.MustCompile(`//.*`).ReplaceAllString(driverText("driver.cpp.in"), ""))

	// A system header draws no warnings, whatever the flags.
	header := fmt.Appendf(nil, "#pragma GCC system_header\n#line 1 %q\n", DriverMark)
	words := regexp.MustCompile(`\b[A-Za-z]\w*`).FindAllString(driver, -1)
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if word != sig.Class && word != method {
			header = fmt.Appendf(header, "#undef %s\n", word)
		}
	}
	u.Files[DriverMark+".h"] = append(header, driver...)
	// The blank line ends a last line that a backslash continues.
	u.Files[u.Own] = fmt.Appendf(slices.Clone(u.Files[u.Own]), "\n\n#include %q\n", DriverMark+".h")

	// The linker, not a macro, sets the contestant's own main aside: main may
	// lack a return type or a return, which no other function may.
	u.Link = []string{"-Wl,--wrap=main"}
	if runtime.GOOS == "darwin" {
		u.Link = []string{"-Wl,-e,___wrap_main"}
	}
}

func cppWire(t model.Type) string {
	return strings.Repeat("Array<", t.Depth) + kindNames[t.Kind] + strings.Repeat(">", t.Depth)
}
