// A move can bend a component but never change what encloses what, and the
// blocks are large enough for any bending. So the answer is whether the two
// pictures have the same tree of nested components, rooted at the outside.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

public class Balance {
    private static final char WHITE = '#';
    private static final char VISITED = ' ';
    private static final int[][] STEPS = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

    public String canTransform(String[] initial, String[] target) {
        boolean same = shape(framed(initial), 0, 0).equals(shape(framed(target), 0, 0));
        return same ? "Possible" : "Impossible";
    }

    /** Adds a border that stands for the rest of the plane. */
    private static char[][] framed(String[] picture) {
        int n = picture.length;
        char[][] grid = new char[n + 2][n + 2];
        for (char[] row : grid) {
            Arrays.fill(row, WHITE);
        }
        for (int r = 0; r < n; r++) {
            picture[r].getChars(0, n, grid[r + 1], 1);
        }
        return grid;
    }

    /**
     * Spells out a component and all that it encloses as nested brackets. Sorting makes the
     * spelling the same for equal trees.
     */
    private static String shape(char[][] grid, int row, int col) {
        List<String> children = new ArrayList<>();
        for (int[] cell : flood(grid, row, col)) {
            if (grid[cell[0]][cell[1]] != VISITED) {
                children.add(shape(grid, cell[0], cell[1]));
            }
        }
        Collections.sort(children);
        // The first use of + on strings would cost the JVM more than the rest of the solution.
        return new StringBuilder("(").append(String.join("", children)).append(')').toString();
    }

    /** Marks a component as visited, and returns the unvisited cells that touch it. */
    private static List<int[]> flood(char[][] grid, int row, int col) {
        char colour = grid[row][col];
        grid[row][col] = VISITED;
        List<int[]> touching = new ArrayList<>();
        List<int[]> component = new ArrayList<>();
        component.add(new int[] {row, col});
        for (int i = 0; i < component.size(); i++) {
            for (int[] step : STEPS) {
                int r = component.get(i)[0] + step[0];
                int c = component.get(i)[1] + step[1];
                if (r < 0 || r >= grid.length || c < 0 || c >= grid.length) {
                    continue;
                }
                if (grid[r][c] == colour) {
                    grid[r][c] = VISITED;
                    component.add(new int[] {r, c});
                } else if (grid[r][c] != VISITED) {
                    touching.add(new int[] {r, c});
                }
            }
        }
        return touching;
    }
}
