#include <stdio.h>

int main(int argc, char **argv) {
    long long answer, output;
    if (argc != 4 || fscanf(fopen(argv[2], "r"), "%lld", &answer) != 1) return 1;
    int right = fscanf(fopen(argv[3], "r"), "%lld", &output) == 1 && output == answer;
    puts(right ? "1.0" : "0.0");
    fputs(right ? "translate:success\n" : "translate:wrong\n", stderr);
    return 0;
}
