#include <stdio.h>
#include <stdlib.h>

static int fits(const int *grid, int cell, int digit) {
    int column = cell % 9, corner = cell - cell % 27 + column - column % 3;
    for (int step = 0; step < 9; step++) {
        if (grid[cell - column + step] == digit || grid[step * 9 + column] == digit) return 0;
        if (grid[corner + step / 3 * 9 + step % 3] == digit) return 0;
    }
    return 1;
}

static int solve(int *grid, int cell) {
    if (cell == 81) return 1;
    if (grid[cell]) return solve(grid, cell + 1);
    for (int digit = 1; digit <= 9; digit++) {
        if (!fits(grid, cell, digit)) continue;
        grid[cell] = digit;
        if (solve(grid, cell + 1)) return 1;
        grid[cell] = 0;
    }
    return 0;
}

int main(int count, char **words) {
    long sum = 0;
    for (long seed = 1, size = atol(words[1]); seed <= size; seed++) {
        int grid[81];
        for (int cell = 0; cell < 81; cell++) {
            int row = cell / 9, digit = (row * 3 + row / 3 + cell + seed) % 9;
            grid[cell] = (cell + seed) * (cell + 5) * 37 % 101 < 62 ? 0 : digit + 1;
        }
        solve(grid, 0);
        long numeral = 0;
        for (int cell = 0; cell < 9; cell++) numeral = numeral * 10 + grid[cell];
        sum += numeral;
    }
    printf("%ld\n", sum);
}
