package build

import (
	"runtime"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// What sanitizers and checked containers may cost beside the ordinary build.
const sanitizedTime, sanitizedMemory = 10, 512 * model.MB

// Sanitized is the variant of a language that stops at the first bad access or
// undefined operation; or nil, if there is none.
func Sanitized(l *model.Language) *model.Language {
	if !takesGCCFlags(l) || l.Sanitized {
		return nil
	}
	variant := *l
	variant.Sanitized, variant.TimeFactor, variant.MemoryAllowance = true, l.TimeFactor*sanitizedTime, l.MemoryAllowance+sanitizedMemory
	variant.Compile = slices.Concat(l.Compile, strings.Fields(
		"-g -Og -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -D_GLIBCXX_DEBUG -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG"))
	if runtime.GOOS == "linux" {
		// Where addresses are very random, an older AddressSanitizer finds its own taken.
		variant.Compile = append(variant.Compile, "-no-pie")
	}
	// Package crash reads these frames. A template's name could fill the whole log.
	const common = `stack_trace_format="    #%n %s:%l":print_summary=0:print_stacktrace=1`
	variant.Env = slices.Concat(l.Env, []string{
		"ASAN_OPTIONS=" + common + ":detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:quarantine_size_mb=64:malloc_context_size=4",
		"UBSAN_OPTIONS=" + common,
	})
	return &variant
}

// Lenient is Sanitized, but it reports overflows and bad shifts and goes on, as
// the ordinary build would.
func Lenient(l *model.Language) *model.Language {
	variant := Sanitized(l)
	if variant != nil {
		variant.Compile = append(variant.Compile, "-fsanitize-recover=signed-integer-overflow,shift")
	}
	return variant
}
