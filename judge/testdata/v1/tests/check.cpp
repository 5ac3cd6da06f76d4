int main() {
    assert(twice(2) == 4);
    assert(twice(3) == 6);
}
