#include <stdio.h>
#include <stdlib.h>

static char *strand(long size, long seed) {
    char *letters = malloc(size);
    for (long at = 1; at <= size; at++) letters[at - 1] = "acgt"[at * at * seed % 10007 % 4];
    return letters;
}

static long least(long left, long right) { return right < left ? right : left; }

int main(int count, char **words) {
    long size = atol(words[1]);
    char *target = strand(size, 7), *letters = strand(size, 11);
    long *above = malloc((size + 1) * sizeof *above), *row = malloc((size + 1) * sizeof *row);
    for (long column = 0; column <= size; column++) above[column] = column;
    for (long at = 0; at < size; at++) {
        row[0] = above[0] + 1;
        for (long column = 0; column < size; column++) {
            long edge = least(row[column], above[column + 1]);
            row[column + 1] = least(edge + 1, above[column] + (target[column] != letters[at]));
        }
        long *spare = above;
        above = row;
        row = spare;
    }
    printf("%ld\n", above[size]);
}
