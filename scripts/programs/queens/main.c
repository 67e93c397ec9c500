#include <stdio.h>
#include <stdlib.h>

static int is_safe(const long *placed, long count, long column) {
    for (long rows = 1; rows <= count; rows++) {
        long other = placed[count - rows];
        if (other == column || other == column + rows || other == column - rows) return 0;
    }
    return 1;
}

static long placings(long *placed, long count, long size) {
    if (count == size) return 1;
    long sum = 0;
    for (long column = 1; column <= size; column++) {
        if (!is_safe(placed, count, column)) continue;
        placed[count] = column;
        sum += placings(placed, count + 1, size);
    }
    return sum;
}

int main(int count, char **words) {
    long size = atol(words[1]);
    printf("%ld\n", placings(malloc(size * sizeof(long)), 0, size));
}
