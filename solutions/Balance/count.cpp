// Wrong: compares only the numbers of white and of black components. Moves also
// preserve which component encloses which.
#include <string>
#include <vector>

using namespace std;

class Balance {
public:
    string canTransform(vector<string> initial, vector<string> target) {
        for (char colour : {white, black}) {
            if (components(initial, colour) != components(target, colour)) return "Impossible";
        }
        return "Possible";
    }

private:
    using Grid = vector<string>;

    static constexpr char white = '#';
    static constexpr char black = '.';
    static constexpr char visited = ' ';

    // Adds a border that stands for the rest of the plane.
    static Grid framed(const Grid& picture) {
        Grid grid(picture.size() + 2, string(picture.size() + 2, white));
        for (size_t r = 0; r < picture.size(); r++) grid[r + 1] = white + picture[r] + white;
        return grid;
    }

    static int components(const Grid& picture, char colour) {
        Grid grid = framed(picture);
        const int n = static_cast<int>(grid.size());
        int found = 0;
        for (int r = 0; r < n; r++) {
            for (int c = 0; c < n; c++) {
                if (grid[r][c] != colour) continue;
                flood(grid, r, c, colour);
                found++;
            }
        }
        return found;
    }

    static void flood(Grid& grid, int r, int c, char colour) {
        const int n = static_cast<int>(grid.size());
        if (r < 0 || r >= n || c < 0 || c >= n || grid[r][c] != colour) return;
        grid[r][c] = visited;
        flood(grid, r - 1, c, colour);
        flood(grid, r + 1, c, colour);
        flood(grid, r, c - 1, colour);
        flood(grid, r, c + 1, colour);
    }
};
