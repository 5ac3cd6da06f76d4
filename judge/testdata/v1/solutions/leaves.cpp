class Solution {
public:
    vector<int> leaves(TreeNode* root, int least) {
        if (!root) return {};
        if (!root->left && !root->right) return vector<int>(root->val >= least, root->val);
        vector<int> found = leaves(root->left, least);
        for (int leaf : leaves(root->right, least)) found.push_back(leaf);
        return found;
    }
};
