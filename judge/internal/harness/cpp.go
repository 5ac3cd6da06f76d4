package harness

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// addCPPDriver appends the driver to the source, which therefore compiles
// exactly as it does alone. The driver includes no header, since one could
// clash with the contestant's names, and undefines every word that it uses.
func addCPPDriver(u *Unit, sig *model.Signature) {
	numbered := func(format string) string {
		return mapParams(sig, func(i int, _ model.Type) string { return fmt.Sprintf(format, i) })
	}
	exact := func(_ int, t model.Type) string {
		return strings.NewReplacer("vector", "::std::vector", "string", "::std::string", "<", "< ").Replace(TypeName(model.CPP, t))
	}
	var reads strings.Builder
	for i, p := range sig.Params {
		fmt.Fprintf(&reads, "typedef typename plain<P%[1]d>::type T%[1]d; T%[1]d a%[1]d = %s::template get<T%[1]d>();\n", i, cppWire(p.Type))
	}
	driver := strings.NewReplacer(
		"$CLASS_PARAMS", strings.TrimSuffix(", "+numbered("class P%d"), ", "),
		"$CLASS", sig.Class,
		"$METHOD", sig.Method,
		"$PARAMS", numbered("P%d"),
		"$ARGS", numbered("a%d"),
		"$EXACT_TYPES", mapParams(sig, exact),
		"$EXACT_ARGS", mapParams(sig, func(i int, t model.Type) string { return "named< " + exact(i, t) + " >()" }),
		"$READS", reads.String(),
		"$RETURNS", cppWire(sig.Returns),
	).Replace(regexp.MustCompile(`//.*`).ReplaceAllString(driverText("driver.cpp.in"), ""))

	// Flag 3 makes what follows a system header, which draws no warnings.
	source := fmt.Appendf(slices.Clone(u.Files[u.Own]), "\n\n# 1 %q 3\n", DriverMark)
	words := regexp.MustCompile(`\b[A-Za-z]\w*`).FindAllString(driver, -1)
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if word != sig.Class && word != sig.Method {
			source = fmt.Appendf(source, "#undef %s\n", word)
		}
	}
	u.Files[u.Own] = append(source, driver...)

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
