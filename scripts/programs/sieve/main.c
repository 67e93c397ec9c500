#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **words) {
    long size = atol(words[1]), primes = 0;
    char *marks = memset(malloc(size + 1), 1, size + 1);
    for (long factor = 2; factor * factor <= size; factor++) {
        if (!marks[factor]) continue;
        for (long multiple = factor * factor; multiple <= size; multiple += factor) {
            marks[multiple] = 0;
        }
    }
    for (long each = 2; each <= size; each++) primes += marks[each];
    printf("%ld\n", primes);
}
