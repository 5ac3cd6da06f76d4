package language

import "github.com/gavel/gavel/judge/internal/text"

// PythonPrelude has the names that LeetCode gives a solution in Python. The order decides between names such as pow.
const PythonPrelude = `from string import *
from re import *
from datetime import *
from collections import *
from heapq import *
from bisect import *
from copy import *
from math import *
from random import *
from statistics import *
from itertools import *
from functools import *
from operator import *
from io import *
from sys import *
from json import *
from builtins import *
from typing import *
import string, re, datetime, collections, heapq, bisect, copy, math, random, statistics, itertools, functools, operator, io, sys, json
` + pythonListNode + pythonTreeNode

const pythonListNode = `class ListNode:
    def __init__(self, val=0, next=None):
        self.val, self.next = val, next
`

const pythonTreeNode = `class TreeNode:
    def __init__(self, val=0, left=None, right=None):
        self.val, self.left, self.right = val, left, right
`

var pythonPrelude = Prelude{
	Package: "sortedcontainers",
	Comment: "#",
	Skipped: pythonSkipped,
	Types:   map[string]string{"ListNode": pythonListNode, "TreeNode": pythonTreeNode},
	// A solution's own classes simply take the place of those in the prelude.
	join: func(s *Support, j Joined, _ string) Unit {
		// The recursion has to reach the end of the longest list that the site has.
		j.Prefix = PythonPrelude + "sys.setrecursionlimit(550000)\n"
		const sorted = "Sorted(?:List|KeyList|Dict|Set)"
		// The package need not be installed for a solution that has such a class of its own.
		code := text.LinePattern(pythonSkipped).ReplaceAllString(j.Solution, " ")
		if hasWord(code, `class\s+`+sorted) {
			j.Prefix += "try:\n    from sortedcontainers import *\nexcept ImportError:\n    pass\n"
		} else if hasWord(code, sorted) {
			j.Prefix += "from sortedcontainers import *\n"
		}
		return s.Join(j)
	},
}
