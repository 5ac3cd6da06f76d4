#include <stdio.h>
#include <sys/stat.h>

int main(int argc, char **argv) {
    int seed;
    if (argc != 2 || fscanf(fopen(argv[1], "r"), "%d", &seed) != 1) return 1;
    mkdir("in", 0700);
    fprintf(fopen("in/0000.txt", "w"), "%d 1\n", seed);
    return 0;
}
