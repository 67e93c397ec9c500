#include <stdio.h>
#include <stdlib.h>

enum { BOOKINGS = 10000 };

typedef struct {
    long start, end;
} Span;

static int by_start(const void *one, const void *other) {
    return ((const Span *)one)->start - ((const Span *)other)->start;
}

int main(int count, char **words) {
    static Span spans[BOOKINGS];
    long sum = 0;
    for (long day = 1, size = atol(words[1]); day <= size; day++) {
        for (long each = 1; each <= BOOKINGS; each++) {
            long start = each * (each + day) % 100003;
            spans[each - 1] = (Span){start, start + each % 17 + 1};
        }
        qsort(spans, BOOKINGS, sizeof *spans, by_start);
        Span *last = spans;
        for (const Span *span = spans + 1; span < spans + BOOKINGS; span++) {
            if (last->end < span->start) *++last = *span;
            else if (last->end < span->end) last->end = span->end;
        }
        for (const Span *span = spans; span <= last; span++) sum += 1 + span->end - span->start;
    }
    printf("%ld\n", sum);
}
