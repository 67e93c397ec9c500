#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    long size = atol(words[1]), steps = 0;
    for (long start = 1; start <= size; start++) {
        for (long value = start; value != 1; steps++) {
            value = value % 2 == 0 ? value / 2 : value * 3 + 1;
        }
    }
    printf("%ld\n", steps);
}
