// Follows chains of jumps depth first, then adds the single steps.
use std::io;

const SIDE: i32 = 9;
const DIRECTIONS: [(i32, i32); 6] = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, 1), (1, -1)];

type Cell = (i32, i32);

fn read_cells() -> Vec<Cell> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).expect("a line of input");
    line.split_whitespace()
        .map(|field| field.parse::<i32>().expect("a cell number") - 1)
        .map(|index| (index / SIDE, index % SIDE))
        .collect()
}

fn best_destination(occupied: &[Cell], origin: Cell) -> Cell {
    let is_free = |&(r, c): &Cell| {
        (0..SIDE).contains(&r) && (0..SIDE).contains(&c) && !occupied.contains(&(r, c))
    };
    let mut landings = Vec::new();
    let mut stack = vec![origin];
    while let Some((r, c)) = stack.pop() {
        for (dr, dc) in DIRECTIONS {
            let to = (r + 2 * dr, c + 2 * dc);
            let is_new = to != origin && !landings.contains(&to);
            if is_new && is_free(&to) && occupied.contains(&(r + dr, c + dc)) {
                landings.push(to);
                stack.push(to);
            }
        }
    }
    DIRECTIONS
        .iter()
        .map(|(dr, dc)| (origin.0 + dr, origin.1 + dc))
        .filter(is_free)
        .chain(landings)
        // Of two cells equally near the goal, the later row has the higher number.
        .max_by_key(|&(r, c)| (r + c, r))
        .expect("a legal turn")
}

fn main() {
    let occupied = read_cells();
    for origin in read_cells() {
        let (r, c) = best_destination(&occupied, origin);
        println!("{}", SIDE * r + c + 1);
    }
}
