// A jump can be taken back, so jumps split the free cells into groups, and a
// piece can reach exactly the rest of its group and its free neighbours.
#include <algorithm>
#include <iostream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

using namespace std;

constexpr int side = 9;
constexpr int cells = side * side;
constexpr int offBoard = 0;
constexpr pair<int, int> directions[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, 1}, {1, -1}};

bool occupied[cells + 1];
int leader[cells + 1];

int groupOf(int cell) { return leader[cell] == cell ? cell : leader[cell] = groupOf(leader[cell]); }

int moved(int cell, int rows, int cols) {
    const int r = (cell - 1) / side + rows, c = (cell - 1) % side + cols;
    return r < 0 || r >= side || c < 0 || c >= side ? offBoard : side * r + c + 1;
}

bool isFree(int cell) { return cell != offBoard && !occupied[cell]; }

// Higher nearer the goal, and then for a higher number.
pair<int, int> merit(int cell) { return {(cell - 1) / side + (cell - 1) % side, cell}; }

vector<int> readNumbers() {
    string line;
    getline(cin, line);
    istringstream fields(line);
    vector<int> numbers;
    for (int number; fields >> number;) numbers.push_back(number);
    return numbers;
}

int main() {
    for (int cell : readNumbers()) occupied[cell] = true;
    for (int cell = 1; cell <= cells; cell++) leader[cell] = cell;
    for (int from = 1; from <= cells; from++) {
        for (auto [dr, dc] : directions) {
            const int over = moved(from, dr, dc), to = moved(from, 2 * dr, 2 * dc);
            if (!isFree(from) || !occupied[over] || !isFree(to)) continue;
            const int group = groupOf(to);
            leader[groupOf(from)] = group;
        }
    }
    for (int origin : readNumbers()) {
        pair<int, int> best;
        for (auto [dr, dc] : directions) {
            if (const int to = moved(origin, dr, dc); isFree(to)) best = max(best, merit(to));
        }
        for (int to = 1; to <= cells; to++) {
            if (to != origin && groupOf(to) == groupOf(origin)) best = max(best, merit(to));
        }
        cout << best.second << '\n';
    }
}
