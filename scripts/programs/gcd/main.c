#include <stdio.h>
#include <stdlib.h>

static long gcd(long left, long right) {
    while (right != 0) {
        long rest = left % right;
        left = right;
        right = rest;
    }
    return left;
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    for (long left = 1; left <= size; left++) {
        for (long right = 1; right <= size; right++) sum += gcd(left, right);
    }
    printf("%ld\n", sum);
}
