# A move can bend a component but never change what encloses what, and the
# blocks are large enough for any bending. So the answer is whether the two
# pictures have the same tree of nested components, rooted at the outside.

WHITE = "#"

Cell = tuple[int, int]


class Balance:
    def canTransform(self, initial: list[str], target: list[str]) -> str:
        same = shape(framed(initial), (0, 0)) == shape(framed(target), (0, 0))
        return "Possible" if same else "Impossible"


def framed(picture: list[str]) -> dict[Cell, str]:
    """Map cells to colours, with a border that stands for the rest of the plane."""
    edge = WHITE * len(picture)
    return {
        (r, c): colour
        for r, row in enumerate([edge, *picture, edge])
        for c, colour in enumerate(WHITE + row + WHITE)
    }


def shape(unvisited: dict[Cell, str], start: Cell) -> str:
    """Spell out a component and all that it encloses as nested brackets."""
    colour = unvisited.pop(start)
    stack = [start]
    touching = []
    while stack:
        r, c = stack.pop()
        for cell in (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1):
            if unvisited.get(cell) == colour:
                del unvisited[cell]
                stack.append(cell)
            elif cell in unvisited:
                touching.append(cell)
    # Sorting makes the spelling the same for equal trees.
    children = sorted(shape(unvisited, cell) for cell in touching if cell in unvisited)
    return "(" + "".join(children) + ")"
