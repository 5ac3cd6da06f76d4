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
		{model.JavaScript, `import {main} from "./m.mjs"; main();`, true},
		{model.JavaScript, "import * as m from './m.mjs'\nawait m.main()", true},
		{model.JavaScript, `'use strict'; const {main} = require("./m"); process.exit(main());`, true},
		{model.JavaScript, `import {f} from "./m.mjs"; console.log(f());`, false},
		{model.Python, "import sys, lib\nsys.exit(lib.main())\n", true},
		{model.Python, "'''doc'''\nimport lib\nlib.main()\n", true},
		{model.Python, "import sys, lib\nif __name__=='__main__':\n  raise SystemExit(lib.main(sys.argv))\n", true},
		{model.Python, "import lib\nlib.main(int(input()))\n", false},
	} {
		p := plan{language: &model.Language{Syntax: c.syntax}, source: []byte(c.source), includes: map[string][]byte{"lib": []byte("work()")}}
		if notes := p.borrowedEntry(&model.Source{Name: "a"}); len(notes) > 0 != c.borrowed {
			t.Errorf("%q gave the notes %q", c.source, notes)
		}
	}
}
