package stress

import "github.com/gavel/gavel/judge/internal/model"

// absent is the scalar of a tree's null.
type absent struct{}

// markTrees marks the trees in a value of this type.
func markTrees(v *value, t model.Type) {
	v.isTree = t.IsNode() && t.Scalar == model.TreeNode
	if t.Depth > 0 {
		for _, item := range v.items {
			markTrees(item, t.Elem())
		}
	}
}

// A node is an item of a tree, with its children.
type node struct {
	item     *value
	children [2]*node
}

// linksOf builds a tree from its items. It returns the links that hold its nodes, the root's first.
func linksOf(items []*value) (links []**node) {
	places := []**node{new(*node)}
	for i, item := range items {
		if item.scalar != (absent{}) {
			n := &node{item: item}
			*places[i] = n
			links = append(links, places[i])
			places = append(places, &n.children[0], &n.children[1])
		}
	}
	return links
}

// levelOrder is the inverse of linksOf, but for nulls at the end.
func levelOrder(root *node) (items []*value) {
	for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n == nil {
			items = append(items, &value{scalar: absent{}})
		} else {
			items = append(items, n.item)
			queue = append(queue, n.children[:]...)
		}
	}
	return items
}

// pruneTrees replaces a subtree with nothing, or with one of its own. The rest keeps its order, so a search tree stays one.
func pruneTrees(args *value, offer func() bool) {
	for _, tree := range args.all() {
		if tree.isTree && !prune(tree, offer) {
			return
		}
	}
}

func prune(tree *value, offer func() bool) bool {
	whole := tree.items
	defer func() { tree.items = whole }()
	links := linksOf(whole)
	for _, link := range links {
		subtree := *link
		for i, smaller := range []*node{nil, subtree.children[0], subtree.children[1]} {
			if i > 0 && smaller == nil {
				continue
			}
			*link = smaller
			tree.items = levelOrder(*links[0])
			if !offer() {
				return false
			}
		}
		*link = subtree
	}
	return true
}
