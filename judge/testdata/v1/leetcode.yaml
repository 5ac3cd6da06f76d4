# LeetCode's prelude, its notation for cases, and answers in any order.
version: 1
problems:
  Leaves:
    prelude: leetcode
    signature: "def leaves(self, root: Optional[TreeNode], least: int) -> List[int]:"
    checker: {any_order: 1}
    cases:
      - {input: "root = [1,2,3,null,4], least = 0", output: "[3,4]"}
      - {args: [[], 0], expected: []}
    solutions: [solutions/leaves.cpp]
