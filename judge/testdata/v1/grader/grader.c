#include <stdio.h>

long long add(long long a, long long b);

int main(void) {
    FILE *in = fopen("input.txt", "r"), *out = fopen("output.txt", "w");
    long long a, b;
    if (!in || !out || fscanf(in, "%lld %lld", &a, &b) != 2) return 1;
    fprintf(out, "%lld\n", add(a, b));
    return 0;
}
