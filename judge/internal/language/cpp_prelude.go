package language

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
	join: func(s *Support, j Joined, types string) Unit {
		j.Prefix = cppHeader + types
		return s.Join(j)
	},
}
