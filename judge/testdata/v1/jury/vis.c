#include <stdio.h>

int main(int argc, char **argv) {
    int score;
    if (argc != 3 || fscanf(fopen(argv[2], "r"), "%d", &score) != 1) score = 0;
    printf("Score = %d\n", score);
    return 0;
}
