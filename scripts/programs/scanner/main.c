#include <stdio.h>
#include <stdlib.h>

static long scan(const char *text, long sum) {
    long product = 1, value = 0;
    for (; *text; text++) {
        switch (*text) {
        case ' ': break;
        case '+': sum += product * value, product = 1, value = 0; break;
        case '*': product *= value, value = 0; break;
        default: value = value * 10 + *text - '0';
        }
    }
    return sum + product * value;
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    char *text = calloc(size + 1, 12), *end = text;
    for (long each = 1; each <= size; each++) {
        end += sprintf(end, "%s%ld * %ld", each > 1 ? " + " : "", each % 1000, each % 37);
    }
    for (int round = 0; round < 100; round++) sum = scan(text, sum);
    printf("%ld\n", sum);
}
