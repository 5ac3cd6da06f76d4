struct Adder {
    long long add(long long a, int b, double, bool, char) { return a + b; }
};
