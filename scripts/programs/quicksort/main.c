#include <stdio.h>
#include <stdlib.h>

static void swap(long *left, long *right) {
    long kept = *left;
    *left = *right;
    *right = kept;
}

static void sort(long *numbers, long size) {
    if (size < 2) return;
    long lesser = 0;
    for (long i = 1; i < size; i++) {
        if (numbers[i] < numbers[0]) swap(&numbers[++lesser], &numbers[i]);
    }
    swap(&numbers[0], &numbers[lesser]);
    sort(numbers, lesser);
    sort(numbers + lesser + 1, size - lesser - 1);
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0, *numbers = malloc(size * sizeof *numbers);
    for (long each = 1; each <= size; each++) {
        numbers[each - 1] = (each * each % 1000003 * 7919 + each) % 1000003;
    }
    sort(numbers, size);
    for (long i = 0; i < size; i++) sum = (sum * 31 + numbers[i]) % 1000000007;
    printf("%ld\n", sum);
}
