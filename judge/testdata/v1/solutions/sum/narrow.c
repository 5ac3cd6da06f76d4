#include <stdio.h>

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    fputs("adding\n", stderr);
    printf("%d\n", (int)(a + b));
    return 0;
}
