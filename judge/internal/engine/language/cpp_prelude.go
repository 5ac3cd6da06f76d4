package language

import (
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
)

// siteStandard is the C++ that LeetCode compiles.
const siteStandard = "-std=gnu++2b"

// raiseStandard asks for siteStandard, unless the user has chosen a standard other than the default.
func raiseStandard(l *model.Language) []string {
	standards := slices.DeleteFunc(slices.Clone(l.Flags), func(flag string) bool { return !strings.HasPrefix(flag, "-std=") })
	if !slices.Equal(standards, []string{"-std=" + defaultStandard}) {
		return nil
	}
	return []string{siteStandard}
}

var cppPrelude = Prelude{
	Comment: "//",
	Skipped: slashComments + "|" + quotedText,
	Types: map[string]string{
		"ListNode": `struct ListNode {
    int val;
    ListNode *next;
    ListNode(int val = 0, ListNode *next = nullptr) : val(val), next(next) {}
};
`,
		"TreeNode": `struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) : val(val), left(left), right(right) {}
};
`,
	},
	args: raiseStandard,
	join: func(s *Support, j Joined, types string) Unit {
		j.Prefix = cppHeader + types
		return s.Join(j)
	},
}
