#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 20000, CENTRES = 8 };

typedef struct {
    double x, y;
} Point;

static int nearest(const Point *centres, Point point) {
    int best = 0;
    double least = 1e300;
    for (int at = 0; at < CENTRES; at++) {
        double across = centres[at].x - point.x, down = centres[at].y - point.y;
        double distance = across * across + down * down;
        if (distance < least) best = at, least = distance;
    }
    return best;
}

int main(int count, char **words) {
    static Point points[POINTS], centres[CENTRES];
    for (long each = 1; each <= POINTS; each++) {
        points[each - 1] = (Point){each * each % 10007 / 7.0, each * 7919 % 10009 / 3.0};
    }
    for (int at = 0; at < CENTRES; at++) centres[at] = points[at];
    for (long round = atol(words[1]); round > 0; round--) {
        Point sums[CENTRES] = {{0}};
        int counts[CENTRES] = {0};
        for (int each = 0; each < POINTS; each++) {
            int at = nearest(centres, points[each]);
            sums[at].x += points[each].x;
            sums[at].y += points[each].y;
            counts[at]++;
        }
        for (int at = 0; at < CENTRES; at++) {
            int share = counts[at] ? counts[at] : 1;
            centres[at] = (Point){sums[at].x / share, sums[at].y / share};
        }
    }
    double sum = 0;
    for (int at = 0; at < CENTRES; at++) sum = sum + centres[at].x + centres[at].y;
    printf("%ld\n", (long)sum);
}
