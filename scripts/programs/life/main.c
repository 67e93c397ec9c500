#include <stdio.h>
#include <stdlib.h>

static int next(const int *cells, int index) {
    static const int steps[] = {99, 0, 1};
    int row = index / 100, column = index % 100, around = 0;
    for (int down = 0; down < 3; down++) {
        for (int across = 0; across < 3; across++) {
            around += cells[(row + steps[down]) % 100 * 100 + (column + steps[across]) % 100];
        }
    }
    return around == 3 ? 1 : around == 4 ? cells[index] : 0;
}

int main(int count, char **words) {
    static int boards[2][10000];
    long size = atol(words[1]), alive = 0;
    for (int each = 0; each < 10000; each++) boards[0][each] = each * each % 1009 % 3 == 0;
    for (long generation = 0; generation < size; generation++) {
        int *old = boards[generation % 2], *cells = boards[1 - generation % 2];
        for (int index = 0; index < 10000; index++) cells[index] = next(old, index);
    }
    for (int each = 0; each < 10000; each++) alive += boards[size % 2][each];
    printf("%ld\n", alive);
}
