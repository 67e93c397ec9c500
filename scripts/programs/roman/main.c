#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct { long value; const char *letters; } signs[13] = {
    {1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"}, {100, "C"}, {90, "XC"}, {50, "L"},
    {40, "XL"}, {10, "X"}, {9, "IX"}, {5, "V"}, {4, "IV"}, {1, "I"},
};

static long write_numeral(long value, char *numeral) {
    char *end = numeral;
    for (int at = 0; at < 13; at++) {
        for (; value >= signs[at].value; value -= signs[at].value) {
            for (const char *letter = signs[at].letters; *letter; letter++) *end++ = *letter;
        }
    }
    *end = 0;
    return end - numeral;
}

static long read_numeral(const char *numeral) {
    long value = 0;
    for (int at = 0; at < 13; at++) {
        size_t size = strlen(signs[at].letters);
        for (; !strncmp(numeral, signs[at].letters, size); numeral += size) {
            value += signs[at].value;
        }
    }
    return value;
}

int main(int count, char **words) {
    long sum = 0;
    for (long each = 1, size = atol(words[1]); each <= size; each++) {
        char numeral[32];
        sum += write_numeral(each % 4000, numeral);
        sum += read_numeral(numeral);
    }
    printf("%ld\n", sum);
}
