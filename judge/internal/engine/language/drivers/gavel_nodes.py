"""Turns LeetCode's notation for linked lists and trees into nodes, and back, for the class driver and the call driver.

A type is a kind, "ListNode" or "TreeNode", inside so many lists. The classes are the solution's, which has them from its prelude
unless it defines its own. This is read for every case, so it imports nothing.
"""
LINKS = {"ListNode": ("next",), "TreeNode": ("left", "right")}
# These are the judge's own limit and wording.
MAX_TREE_NODES = 500000
CYCLE = "nodes that form a cycle"
HUGE_TREE = "a tree of over 500000 nodes; is a node the child of two?"


def build(module: object, kind: str, depth: int, values: "list[object]") -> object:
    if depth:
        return [build(module, kind, depth - 1, item) for item in values]  # type: ignore
    make = getattr(module, kind)
    root = None
    places: "list[tuple[object, str]]" = []
    for i, value in enumerate(values):
        if value is None:
            continue
        node = make(value)
        if i:
            setattr(*places[i - 1], node)
        else:
            root = node
        for link in LINKS[kind]:
            places.append((node, link))
    return root


def flatten(kind: str, depth: int, value: object) -> "list[object]":
    """Raises RecursionError for a cycle or a huge tree, and TypeError for a value of another type."""
    if depth:
        return [flatten(kind, depth - 1, item) for item in value]  # type: ignore
    links = LINKS[kind]
    check(value, links)
    queue = [value]
    for node in queue:
        if node is not None:
            queue += [getattr(node, link) for link in links]
    while queue and queue[-1] is None:
        queue.pop()
    return [None if node is None else getattr(node, "val") for node in queue]


def check(root: object, links: "tuple[str, ...]") -> None:
    """Uses Brent's method on each path from the root, so subtrees may be shared."""
    stack: "list[tuple[object, object, int]]" = [(root, None, 1)]
    visits = 0
    while stack:
        node, mark, depth = stack.pop()
        if node is None:
            continue
        if node is mark:
            raise RecursionError(CYCLE)
        visits += 1
        if visits > MAX_TREE_NODES and "left" in links:
            raise RecursionError(HUGE_TREE)
        if getattr(node, "val", None) is None:
            raise TypeError
        if depth & (depth - 1) == 0:
            mark = node
        for link in links:
            # A missing link gives False, which is no node.
            stack.append((getattr(node, link, False), mark, depth + 1))


def annotated(function: object, name: str) -> "tuple[str, int] | None":
    """Gives the type of a parameter, or of "return", if its annotation names a node."""
    written = str(getattr(function, "__annotations__", {}).get(name))
    for kind in LINKS:
        if kind in written:
            return kind, written.lower().count("list[")
    return None


def build_arguments(module: object, function: object, args: "list[object]") -> "list[object]":
    code = getattr(function, "__code__", None)
    names = code.co_varnames[hasattr(function, "__self__"):code.co_argcount] if code else ()
    built = list(args)
    for i, (name, arg) in enumerate(zip(names, args)):
        node_type = annotated(function, name)
        if node_type and isinstance(arg, list):
            built[i] = build(module, *node_type, arg)
    return built


def flatten_result(function: object, result: object) -> object:
    node_type = annotated(function, "return")
    return flatten(*node_type, result) if node_type else result
