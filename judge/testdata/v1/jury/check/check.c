// Gives a right answer the points that its last argument names.
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 5) return 3;
    FILE *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r");
    long long got, want;
    if (!output || !answer || fscanf(answer, "%lld", &want) != 1) return 3;
    if (fscanf(output, "%lld", &got) != 1 || got != want) {
        fputs("not the sum\n", stderr);
        return 1;
    }
    fprintf(stderr, "points %s\n", argv[4]);
    return 7;
}
