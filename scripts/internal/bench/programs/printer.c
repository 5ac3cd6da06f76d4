// Reads "MEGABYTES STYLE", and prints that much of numbers, about as fast as a
// pipe takes them. Style 1 parts them by other white space than style 0, and
// style 2 differs from it in the last digit of each.
#include <stdio.h>

int main(void) {
    enum { WIDTH = 16, COUNT = 4096 };
    static char block[WIDTH * COUNT + 1];
    int megabytes, style;
    if (scanf("%d %d", &megabytes, &style) != 2) return 1;
    for (int i = 0; i < COUNT; i++)
        snprintf(block + WIDTH * i, WIDTH + 1, "%05u.%08u%d%c", 10000 + i * 7919u % 90000, i * 104729u % 100000000, style == 2, style == 1 ? ' ' : '\n');
    for (long left = (long)megabytes << 20; left > 0; left -= WIDTH * COUNT) fwrite(block, WIDTH, COUNT, stdout);
    return 0;
}
