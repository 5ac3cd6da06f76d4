package build

import (
	"testing"

	"github.com/gavel/gavel/judge/internal/model"
)

func TestAScriptThatOnlyCallsAnothersMainGetsANote(t *testing.T) {
	for _, c := range []struct {
		syntax   model.Syntax
		source   string
		borrowed bool
	}{
		{"javascript", `import {main} from "./m.mjs"; main();`, true},
		{"javascript", "import * as m from './m.mjs'\nawait m.main()", true},
		{"javascript", `'use strict'; const {main} = require("./m"); process.exit(main());`, true},
		{"javascript", `import {f} from "./m.mjs"; console.log(f());`, false},
		{"python", "import sys, lib\nsys.exit(lib.main())\n", true},
		{"python", "'''doc'''\nimport lib\nlib.main()\n", true},
		{"python", "import sys, lib\nif __name__=='__main__':\n  raise SystemExit(lib.main(sys.argv))\n", true},
		{"python", "import lib\nlib.main(int(input()))\n", false},
	} {
		p := plan{language: &model.Language{Syntax: c.syntax}, source: []byte(c.source), includes: map[string][]byte{"lib": []byte("work()")}}
		if notes := p.borrowedEntry(&model.Source{Name: "a"}); len(notes) > 0 != c.borrowed {
			t.Errorf("%q gave the notes %q", c.source, notes)
		}
	}
}
