#include <string>
#include <vector>
using namespace std;

struct Lists {
    vector<string> pick(vector<string> words, vector<vector<int>> places) {
        vector<string> picked;
        for (auto &row : places)
            for (int place : row) picked.push_back(words[place]);
        return picked;
    }
};
