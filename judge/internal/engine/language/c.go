package language

import (
	"context"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
)

var cSupport = Support{
	Syntax:           "c",
	Definitions:      cDefinitions,
	IsCountable:      true,
	Skeleton:         "#include <stdio.h>\n\nint main(void) {\n    return 0;\n}\n",
	Tools:            []Tool{nativeTool},
	Packages:         &nativePackages,
	Libraries:        nativeLibraries,
	Includes:         nativeIncludes("C_INCLUDE_PATH"),
	Entry:            &nativeEntry,
	CompiledTogether: true,
	RunCompiler:      compileC,
	readCrash:        readNative,
	sanitize:         sanitizeNative,
	survivable:       survivable,
	Debug:            debugNative,
	LineDirective:    nativeLineDirective,
}

func cDefinitions() []*model.Language {
	return []*model.Language{{
		Name: "c", Extensions: strings.Fields(".c"),
		Compile: strings.Fields("gcc -DONLINE_JUDGE {flags} -o {exe} {source} -lm"),
		Flags:   strings.Fields("-O2 -std=gnu17"),
		Run:     strings.Fields("{exe}"), Env: nativeEnv(),
		Hello: "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n",
	}}
}

func compileC(ctx context.Context, slot *sandbox.Slot, b *Build, plain *sandbox.Spec, source []byte) (sandbox.Usage, string, error) {
	return compileNative(ctx, slot, b, plain, source, func(*sandbox.Spec) error { return nil })
}
