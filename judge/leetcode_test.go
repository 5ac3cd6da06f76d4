package judge_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/engine/harness"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// judgePasted judges sources, by file name, on a problem with LeetCode's prelude. Each case is an input, its
// output, and what the judge is to say of it: "" for AC, and otherwise part of the message of a WA.
func judgePasted(t *testing.T, signature string, cases [][3]string, sources map[string]string) {
	t.Helper()
	manifest := fmt.Sprintf("problems:\n  a-problem:\n    prelude: leetcode\n    signature: %q\n    cases:\n", signature)
	for _, c := range cases {
		manifest += fmt.Sprintf("      - {input: %q, output: %q}\n", c[0], c[1])
	}
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			judgetest.Needs(t, classTools[path.Ext(name)])
			p := warmProject(t, judgetest.Files{"judge.yaml": manifest + "    solutions: [" + name + "]\n", name: source})
			result := judgetest.ResultOf(t, p.Run(judge.Options{Jobs: 1}), name)
			if len(result.Cases) != len(cases) {
				t.Fatal(judgetest.Explanation(result))
			}
			for i, got := range result.Cases {
				want := judge.WA
				if cases[i][2] == "" {
					want = judge.AC
				}
				if got.Verdict != want || !strings.Contains(got.Message, cases[i][2]) {
					t.Errorf("%s: got %s %q, want %s %q", cases[i][0], got.Verdict, got.Message, want, cases[i][2])
				}
			}
		})
	}
}

// The method puts the first list's values down the tree's right side. A mode of 1 makes a cycle, and 2 shares a subtree.
func TestLeetCodeTrees(t *testing.T) {
	t.Parallel()
	judgePasted(t, "def graft(self, root: Optional[TreeNode], lists: List[Optional[ListNode]], mode: int) -> List[Optional[TreeNode]]:",
		[][3]string{
			{"root = [1,2,null,null,-3], lists = [[4,5],[]], mode = 0", "[[1,2,4,null,-3,null,5],[]]", ""},
			{"root = [1,2], lists = [[]], mode = 0", "[[1,null,2],[]]", "at [0][1]: expected null, got 2"},
			{"root = [1,2], lists = [[4,5,6,7,8]], mode = 1", "[[1],[]]", "returned nodes that form a cycle"},
			{"root = [1,2,null,3], lists = [[]], mode = 2", "[[1,2,2,3,null,3],[]]", ""},
		}, map[string]string{
			"a.cpp": `/**
 * struct TreeNode { int val; };
 */
#ifdef LOCAL
struct ListNode { int val; ListNode *next; };
#endif
class Solution {
public:
    vector<TreeNode*> graft(TreeNode* root, vector<ListNode*>& lists, int mode) {
        TreeNode *last = root;
        for (ListNode *n = lists[0]; n; n = n->next) last = last->right = new TreeNode(n->val);
        if (mode) last->right = mode == 1 ? root->right : root->left;
        return {root, nullptr};
    }
};`,
			"a.java": `public class TreeNode { int val; TreeNode left, right; TreeNode(int x) { val = x; } }
public class ListNode { int val; ListNode next; ListNode(int x) { val = x; } }
class Solution {
    public List<TreeNode> graft(TreeNode root, ListNode[] lists, int mode) {
        TreeNode last = new Pair<>(root, 0).getKey();
        for (ListNode n = lists[0]; n != null; n = n.next) last = last.right = new TreeNode(n.val);
        if (mode > 0) last.right = mode == 1 ? root.right : root.left;
        return Arrays.asList(root, null);
    }
}`,
			"a.py": `class TreeNode:
    def __init__(self, x):
        self.val, self.left, self.right = x, None, None
class Solution:
    def graft(self, root: Optional[TreeNode], lists: List[ListNode], mode: int) -> List[TreeNode]:
        assert isinstance(root, TreeNode)
        last, n = root, deque(lists).popleft()
        while n:
            last.right = TreeNode(n.val)
            last, n = last.right, n.next
        if mode:
            last.right = root.right if mode == 1 else root.left
        return [root, None]
`,
			"a.go": `// type TreeNode struct {}
func graft(root *TreeNode, lists []*ListNode, mode int) (trees []*TreeNode) {
	list := lists[bits.Len(0)]
	last := root
	for ; list != nil; list = list.Next {
		last.Right = &TreeNode{list.Val, nil, nil}
		last = last.Right
	}
	if mode > 0 {
		last.Right = []*TreeNode{root.Right, root.Left}[mode-1]
	}
	return []*TreeNode{root, nil}
}`,
		})
}

// The method forgets to clear the left children, so each node has its successor twice, and n nodes are written out as 2^n - 1.
func TestLeetCodeTreeThatDoublesAtEachLevel(t *testing.T) {
	t.Parallel()
	judgePasted(t, "void flatten(TreeNode* root)",
		[][3]string{
			{"root = [1,2]", "[1,null,2]", "at [1]: expected null, got 2"},
			{"root = [0" + strings.Repeat(",1,null", 60) + "]", "[0]", "returned " + harness.HugeTree},
		}, map[string]string{
			"a.cpp":  "struct Solution { void flatten(TreeNode* n) { for (; n; n = n->left) n->right = n->left; } };",
			"a.java": "class Solution { public void flatten(TreeNode n) { for (; n != null; n = n.left) n.right = n.left; } }",
			"a.py":   "class Solution:\n    def flatten(self, n):\n        while n:\n            n.right = n.left\n            n = n.left\n",
			"a.go":   "func flatten(n *TreeNode) { for ; n != nil; n = n.Left { n.Right = n.Left } }",
		})
}

// The method stores two things in the list. Each language has types of its own for Python's str and int.
func TestLeetCodeVoidMethods(t *testing.T) {
	t.Parallel()
	judgePasted(t, "def fill(self, big: int, head: Optional[ListNode], grid: List[List[str]]) -> None:",
		[][3]string{
			{`big = 30000000000, head = [0,0,7], grid = [["x","A"]]`, "[3,65,7]", ""},
			{`big = 0, head = [0,0], grid = [["x","A"]]`, "[0,65,7]", "expected 3 items, got 2"},
			{`big = -1, head = [0,0,7], grid = [["x","A"]]`, "[]", "returned nodes that form a cycle"},
		}, map[string]string{
			"a.cpp": `struct ListNode { int val; ListNode *next; ListNode(int x) : val(x), next(NULL) {} };
struct Solution {
    void fill(long long big, ListNode* head, vector<vector<char>>& grid) {
        head->val = big / 10000000000 + set<int>().contains(1);
        head->next->val = grid[0][1];
        if (big < 0) head->next->next->next = head->next;
    }
};`,
			"a.java": `package some.where;
class Solution {
    public void fill(long big, ListNode head, List<List<Character>> grid) {
        head.val = (int) (big / 10000000000L);
        head.next.val = grid.get(0).get(1);
        if (big < 0) head.next.next.next = head.next;
    }
}`,
			"a.py": `from __future__ import annotations
class Solution:
    def fill(self, big, head, grid):
        head.val, head.next.val = big // 10**10, ord(grid[0][1])
        if big < 0:
            head.next.next.next = head.next
`,
			"a.go": `package leetcode
import "strings"
type ListNode struct { Val int; Next *ListNode }
func fill(big int64, head *ListNode, grid [][]byte) {
	head.Val, head.Next.Val = int(big/1e10), int(strings.ToUpper(string(grid[0]))[1])
	if big < 0 {
		head.Next.Next.Next = head.Next
	}
}`,
		})
}

func TestLeetCodeProblemAsAValue(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	engine := newEngine(t, judge.Config{})
	problem := judge.Problem{
		Prelude: "leetcode", Signature: "public List<Double> thirds(ListNode head)", Checker: judge.Checker{AnyOrder: 1},
		Cases: []judge.Case{{Input: "head = [1,3]", Output: "[1.00000,0.33333]"}, {Input: "[[6,3]]", Output: "[1, 2]"}},
	}
	const head = "class Solution:\n    def thirds(self, head):\n        return "
	for body, want := range map[string][2]string{
		"[head.val / 3, head.next.val / 3]": {"AC", ""},
		"head.missing":                      {"RE", "solution.py:3: AttributeError"},
	} {
		result, err := engine.Judge(t.Context(), problem, judge.Submission{Language: "python", Source: head + body})
		if err != nil {
			t.Fatal(err)
		}
		judgetest.ExpectVerdict(t, result, judge.Verdict(want[0]), want[1])
	}
	problem.Name = "Solution"
	problem.Prelude = ""
	_, err := engine.Judge(t.Context(), problem, judge.Submission{Language: "python", Source: head + "[]"})
	if err == nil || !strings.Contains(err.Error(), "add the prelude leetcode") {
		t.Errorf("nodes without a prelude gave %v", err)
	}
}
