#include <stdio.h>
#include <stdlib.h>

static long days_in(long year, long month) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 2 && is_leap ? 29 : lengths[month - 1];
}

int main(int count, char **words) {
    long year = 1601, month = 1, day = 1, sum = 0;
    for (long each = 1, size = atol(words[1]); each <= size; each++) {
        char text[64], *end;
        sprintf(text, "%ld-%02ld-%02ld", year, month, day);
        year = strtol(text, &end, 10);
        month = strtol(end + 1, &end, 10);
        day = strtol(end + 1, &end, 10);
        if (each % 7 == 5) sum += day;
        if (day++ < days_in(year, month)) continue;
        day = 1;
        if (month++ == 12) month = 1, year++;
    }
    printf("%ld\n", sum);
}
