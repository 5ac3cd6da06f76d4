// A move can bend a component but never change what encloses what, and the
// blocks are large enough for any bending. So the answer is whether the two
// pictures have the same tree of nested components, rooted at the outside.
#include <bits/stdc++.h>

using namespace std;

class Balance {
public:
    string canTransform(vector<string> initial, vector<string> target) {
        Grid from = framed(initial), to = framed(target);
        return shape(from, 0, 0) == shape(to, 0, 0) ? "Possible" : "Impossible";
    }

private:
    using Grid = vector<string>;
    using Cells = vector<pair<int, int>>;

    static constexpr char white = '#';
    static constexpr char visited = ' ';

    // Adds a border that stands for the rest of the plane.
    static Grid framed(const Grid& picture) {
        Grid grid(picture.size() + 2, string(picture.size() + 2, white));
        for (size_t r = 0; r < picture.size(); r++) grid[r + 1] = white + picture[r] + white;
        return grid;
    }

    // Spells out a component and all that it encloses as nested brackets.
    // Sorting makes the spelling the same for equal trees.
    static string shape(Grid& grid, int row, int col) {
        Cells touching;
        flood(grid, row, col, grid[row][col], touching);
        vector<string> children;
        for (auto [r, c] : touching) {
            if (grid[r][c] != visited) children.push_back(shape(grid, r, c));
        }
        sort(children.begin(), children.end());
        return accumulate(children.begin(), children.end(), string("(")) + ")";
    }

    // Marks a component as visited, and collects the unvisited cells that touch it.
    static void flood(Grid& grid, int r, int c, char colour, Cells& touching) {
        const int n = static_cast<int>(grid.size());
        if (r < 0 || r >= n || c < 0 || c >= n || grid[r][c] == visited) return;
        if (grid[r][c] != colour) {
            touching.emplace_back(r, c);
            return;
        }
        grid[r][c] = visited;
        flood(grid, r - 1, c, colour, touching);
        flood(grid, r + 1, c, colour, touching);
        flood(grid, r, c - 1, colour, touching);
        flood(grid, r, c + 1, colour, touching);
    }
};
