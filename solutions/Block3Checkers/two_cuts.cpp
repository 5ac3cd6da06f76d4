// Wrong: only ever adds up two separate cuts, each a wall from rim to rim. Three
// walls that meet inside the board can be cheaper.
#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <utility>
#include <vector>

using namespace std;

class Block3Checkers {
public:
    int blockThem(vector<string> board) {
        const array<Arc, 3> arcs = rimArcs(board);
        array<Table, 3> walls;
        for (int i = 0; i < 3; i++) {
            // An empty arc means that nothing lies between two of the checkers.
            if (arcs[i].empty()) return aliceWins;
            walls[i] = cheapestWalls(board, arcs[i]);
        }

        // Two separate walls: any two of the three that join a pair of arcs.
        array<int, 3> joins{unreachable, unreachable, unreachable};
        for (int i = 0; i < 3; i++) {
            for (auto [r, c] : arcs[(i + 1) % 3]) joins[i] = min(joins[i], walls[i][r][c]);
        }
        sort(joins.begin(), joins.end());
        return joins[0] + joins[1];
    }

private:
    using Cell = pair<int, int>;
    using Arc = vector<Cell>;
    using Table = vector<vector<int>>;

    static constexpr int aliceWins = 100;
    static constexpr int unreachable = 1000;

    // What Bob pays to make a cell part of a wall.
    static int price(char content) {
        if (content == 'A') return unreachable;
        return content == '.' ? 1 : 0;
    }

    // The three stretches of the rim between Alice's checkers.
    static array<Arc, 3> rimArcs(const vector<string>& board) {
        array<Arc, 3> arcs;
        int r = 0, c = 0, passed = 0;
        for (auto [dr, dc] : {Cell{0, 1}, Cell{1, 0}, Cell{0, -1}, Cell{-1, 0}}) {
            for (size_t i = 1; i < board.size(); i++, r += dr, c += dc) {
                if (board[r][c] == 'A') {
                    passed++;
                } else {
                    arcs[passed % 3].emplace_back(r, c);
                }
            }
        }
        return arcs;
    }

    // For each cell, the lowest price of a wall from the arc up to and including it.
    static Table cheapestWalls(const vector<string>& board, const Arc& arc) {
        const int n = static_cast<int>(board.size());
        Table total(n, vector<int>(n, unreachable));
        deque<Cell> queue;
        auto extend = [&](int r, int c, int paid) {
            if (r < 0 || r >= n || c < 0 || c >= n) return;
            paid += price(board[r][c]);
            if (paid >= total[r][c]) return;
            total[r][c] = paid;
            queue.emplace_back(r, c);
        };
        for (auto [r, c] : arc) extend(r, c, 0);
        for (; !queue.empty(); queue.pop_front()) {
            const auto [r, c] = queue.front();
            // Diagonals count: a checker cannot slip between cells that meet at a corner.
            for (int dr = -1; dr <= 1; dr++) {
                for (int dc = -1; dc <= 1; dc++) extend(r + dr, c + dc, total[r][c]);
            }
        }
        return total;
    }
};
