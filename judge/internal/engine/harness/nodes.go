package harness

import (
	"fmt"
	"math"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
)

// Lists and trees are written as LeetCode writes them, in a case and on the wire alike. A linked list is
// the array of its values. A tree is the array of its values level by level, with null for each missing
// child of a node that is there, and with no null at the end.

// nullWord encodes a tree's null on the wire. It cannot clash with a value, since a node holds 32 bits.
const nullWord = math.MinInt64

// MaxTreeNodes is the most nodes that a tree may have when it is written out. Drivers stop counting there, because
// 60 nodes whose two children are the same node are written out as 2^60.
const MaxTreeNodes = 500_000

// A driver replies with these texts for a list or a tree with a cycle, and for a tree with more than MaxTreeNodes.
const (
	Cycle    = "nodes that form a cycle"
	HugeTree = "a tree of over 500000 nodes; is a node the child of two?"
)

// Node reads one item of a list or a tree: an int64, or nil for a missing child.
func (d *Decoder) Node() any {
	if word := d.Int(); word != nullWord {
		return word
	}
	return nil
}

// TrimTree drops the nulls at the end of a tree. If a value has no parent, it drops that value and all after it, and
// whole is false.
func TrimTree(items []any) (tree []any, whole bool) {
	places := 1
	end := 0
	for i, item := range items {
		if item == nil {
			continue
		}
		if i >= places {
			return items[:end], false
		}
		places += 2
		end = i + 1
	}
	return items[:end], true
}

// convertNodes is convert for a list or a tree.
func convertNodes(wire []byte, t model.Type, items []any) ([]byte, error) {
	if t.Scalar == model.TreeNode {
		tree, whole := TrimTree(items)
		if !whole {
			return nil, fmt.Errorf(" has a value without a parent after its first %d items; "+
				"list the tree level by level, with no children for a null", len(tree))
		}
		if nodes := len(slices.DeleteFunc(slices.Clone(tree), func(item any) bool { return item == nil })); nodes > MaxTreeNodes {
			return nil, fmt.Errorf(" has %d nodes; a tree may have %d at most", nodes, MaxTreeNodes)
		}
		items = tree
	}
	wire = appendWord(wire, int64(len(items)))
	for i, item := range items {
		if item == nil && t.Scalar == model.TreeNode {
			wire = appendWord(wire, nullWord)
			continue
		}
		var err error
		if wire, err = convert(wire, model.Type{Scalar: model.Int}, item); err != nil {
			return nil, fmt.Errorf("[%d] is %s, but a node holds an int; write a whole number that fits in 32 bits", i, describe(item))
		}
	}
	return wire, nil
}
