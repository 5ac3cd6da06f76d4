// Follows chains of jumps depth first, then adds the single steps.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 9, CELLS = SIDE * SIDE, DIRECTIONS = 6 };

static const int row_step[DIRECTIONS] = {0, 0, -1, 1, -1, 1};
static const int col_step[DIRECTIONS] = {-1, 1, 0, 0, 1, -1};

// Cells are counted from 0 here, and from 1 in the input and the output.
static bool occupied[CELLS];

static bool is_free(int r, int c) {
    return r >= 0 && r < SIDE && c >= 0 && c < SIDE && !occupied[SIDE * r + c];
}

static void jump_from(int r, int c, bool reached[CELLS]) {
    reached[SIDE * r + c] = true;
    for (int d = 0; d < DIRECTIONS; d++) {
        int to_r = r + 2 * row_step[d], to_c = c + 2 * col_step[d];
        if (is_free(to_r, to_c) && !is_free(r + row_step[d], c + col_step[d]) &&
            !reached[SIDE * to_r + to_c]) {
            jump_from(to_r, to_c, reached);
        }
    }
}

static int best_destination(int origin) {
    bool reached[CELLS] = {false};
    jump_from(origin / SIDE, origin % SIDE, reached);
    reached[origin] = false;
    for (int d = 0; d < DIRECTIONS; d++) {
        int r = origin / SIDE + row_step[d], c = origin % SIDE + col_step[d];
        if (is_free(r, c)) reached[SIDE * r + c] = true;
    }
    int best = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (reached[cell] && cell / SIDE + cell % SIDE >= best / SIDE + best % SIDE) best = cell;
    }
    return best;
}

int main(void) {
    char line[1024];
    if (!fgets(line, sizeof line, stdin)) return EXIT_FAILURE;
    char *rest = line;
    for (long number; (number = strtol(rest, &rest, 10)) > 0;) occupied[number - 1] = true;
    for (int number; scanf("%d", &number) == 1;) printf("%d\n", best_destination(number - 1) + 1);
    return EXIT_SUCCESS;
}
