package dataset

import (
	"math"
	"strings"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
	"github.com/gavel/gavel/judge/result"
)

// appsPrelude gives samples the names that the reference harness does, but for numpy.
const appsPrelude = `import collections, fractions, heapq, itertools, math, random, sys, time
from collections import ChainMap, Counter, OrderedDict, defaultdict, deque
from functools import lru_cache
from heapq import *
from itertools import accumulate, combinations, permutations, product
from math import ceil, cos, exp, fabs, floor, gcd, log, log2, sin, sqrt, tan
from sys import stdin, stdout
from typing import List, Tuple
getattr(sys, 'set_int_max_str_digits', int)(0)
`

const (
	numpyUse = `\bnp\.`
	ownNP    = `\bnp[ \t]*=[^=]`
	fraction = `\.\d`
)

// importNumpy imports numpy only for a sample that may use it, since that is slow and numpy may be missing.
func importNumpy(kind *model.Kind, code string, _ bool) string {
	if text.Pattern(numpyUse).MatchString(code) && !text.Pattern(ownNP).MatchString(code) {
		kind.Prefix += "import numpy as np\n"
	}
	return code
}

// tolerateFractions gives an APPS task a tolerance if one of its answers has a decimal fraction.
func tolerateFractions(checker *result.Checker, answers []string) {
	hasFraction := false
	longestInteger := 0
	for _, answer := range answers {
		hasFraction = hasFraction || text.Pattern(fraction).MatchString(answer)
		for word := range strings.FieldsSeq(answer) {
			if digits := strings.TrimPrefix(word, "-"); strings.Trim(digits, "0123456789") == "" {
				longestInteger = max(longestInteger, len(digits))
			}
		}
	}
	checker.Numeric = !hasFraction
	if hasFraction {
		// The reference's relative tolerance is always 1e-5, and so takes 1000001 for 1000000.
		checker.AbsoluteTolerance = 1e-3
		checker.RelativeTolerance = math.Pow10(-max(5, longestInteger))
	}
}
