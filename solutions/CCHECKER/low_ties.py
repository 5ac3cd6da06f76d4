# Wrong: among cells equally near the goal, picks the lowest number instead of
# the highest.

SIDE = 9
DIRECTIONS = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, 1), (1, -1)]

Cell = tuple[int, int]


def read_cells() -> list[Cell]:
    return [divmod(int(field) - 1, SIDE) for field in input().split()]


def destinations(occupied: set[Cell], origin: Cell) -> set[Cell]:
    free = {(r, c) for r in range(SIDE) for c in range(SIDE)} - occupied
    steps = {(origin[0] + dr, origin[1] + dc) for dr, dc in DIRECTIONS} & free
    landed = {origin}
    stack = [origin]
    while stack:
        r, c = stack.pop()
        for dr, dc in DIRECTIONS:
            to = (r + 2 * dr, c + 2 * dc)
            if (r + dr, c + dc) in occupied and to in free and to not in landed:
                landed.add(to)
                stack.append(to)
    return (steps | landed) - {origin}


def main() -> None:
    occupied = set(read_cells())
    for origin in read_cells():
        # Of equal items, max returns the first.
        r, c = max(sorted(destinations(occupied, origin)), key=sum)
        print(SIDE * r + c + 1)


if __name__ == "__main__":
    main()
