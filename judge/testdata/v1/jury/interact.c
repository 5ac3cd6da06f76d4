// Asks for a sum; then, in a second pass, for that of 0 and 0.
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 4) return 1;
    FILE *input = fopen(argv[1], "r");
    long long a, b, got;
    if (!input || fscanf(input, "%lld %lld", &a, &b) != 2) return 1;
    printf("%lld %lld\n", a, b);
    fflush(stdout);
    if (scanf("%lld", &got) != 1 || got != a + b) return 43;
    if (a != 0) {
        char path[4096];
        snprintf(path, sizeof path, "%s/nextpass.in", argv[3]);
        FILE *next = fopen(path, "w");
        if (!next) return 1;
        fputs("0 0\n", next);
    }
    return 42;
}
