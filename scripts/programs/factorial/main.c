#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    long size = atol(words[1]), used = 1, sum = 0;
    long *groups = calloc(2 * size + 2, sizeof *groups);
    groups[0] = 1;
    for (long factor = 1; factor <= size; factor++) {
        long at = 0;
        for (long carry = 0; at < used || carry; at++) {
            long product = groups[at] * factor + carry;
            groups[at] = product % 10000;
            carry = product / 10000;
        }
        used = at;
    }
    for (long at = 0; at < used; at++) sum += groups[at];
    printf("%ld\n", sum);
}
