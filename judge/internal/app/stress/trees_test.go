package stress

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/internal/engine/harness"
)

func TestEveryReductionOfATreeIsATree(t *testing.T) {
	sig, _ := harness.ParseSignature("A", "int f(TreeNode* root, vector<ListNode*> lists)")
	input, err := harness.ParseArgs(sig, []byte("root = [5,3,8,null,4,7,9,null,null,6], lists = [[1,2],[]]"))
	if err != nil {
		t.Fatal(err)
	}
	offered := map[string]bool{}
	for _, reduce := range valueReductions(sig) {
		for smaller := range reduce(input) {
			var written bytes.Buffer
			harness.WriteArgsJSON(&written, sig, harness.NewDecoder(bytes.NewReader(smaller)))
			if again, err := harness.ParseArgs(sig, written.Bytes()); err != nil || !bytes.Equal(again, smaller) {
				t.Fatalf("%s does not read back: %v", written.String(), err)
			}
			offered[strings.TrimSpace(written.String())] = true
		}
	}
	for _, tree := range []string{"[]", "[8, 7, 9, 6]", "[5, 3, 7, null, 4, 6]", "[5, null, 8, 7, 9, 6]"} {
		if !offered["["+tree+", [[1, 2], []]]"] {
			t.Errorf("%s was not offered", tree)
		}
	}
}
