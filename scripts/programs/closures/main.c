#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Curve {
    double (*at)(const struct Curve *self, double x);
    double slope, offset;
    const struct Curve *outer, *inner;
} Curve;

static double line_at(const Curve *self, double x) { return self->slope * x + self->offset; }
static double square_at(const Curve *self, double x) { return x * x; }

static double composed_at(const Curve *self, double x) {
    return self->outer->at(self->outer, self->inner->at(self->inner, x));
}

static double area(const Curve *curve) {
    double sum = 0;
    for (int strip = 0; strip < 1000; strip++) sum += curve->at(curve, (strip + 0.5) * 0.001);
    return sum * 0.001;
}

int main(int count, char **words) {
    long size = atol(words[1]);
    double sum = 0;
    for (long each = 1; each <= size; each++) {
        Curve line = {line_at, each % 5, each % 3}, square = {square_at};
        Curve curve = {composed_at, .outer = &square, .inner = &line};
        Curve longer = {composed_at, .outer = &line, .inner = &curve};
        sum += area(each % 2 == 0 ? &curve : &longer);
    }
    printf("%.0f\n", floor(sum));
}
