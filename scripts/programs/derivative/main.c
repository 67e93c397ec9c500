#include <stdio.h>
#include <stdlib.h>

typedef struct Formula {
    enum { CONSTANT, UNKNOWN, SUM, PRODUCT } kind;
    int value;
    const struct Formula *left, *right;
} Formula;

static const Formula zero = {CONSTANT, 0}, one = {CONSTANT, 1}, unknown = {UNKNOWN};

/* Formulas share their parts, so they live in an arena that is emptied after each polynomial. */
static Formula arena[1 << 16];
static size_t used;

static const Formula *make(Formula formula) {
    if (used == sizeof arena / sizeof *arena) abort();
    arena[used] = formula;
    return &arena[used++];
}

static int is_constant(const Formula *formula, int wanted) {
    return formula->kind == CONSTANT && formula->value == wanted;
}

static const Formula *add(const Formula *left, const Formula *right) {
    if (is_constant(left, 0)) return right;
    if (is_constant(right, 0)) return left;
    return make((Formula){SUM, 0, left, right});
}

static const Formula *multiply(const Formula *left, const Formula *right) {
    if (is_constant(left, 0) || is_constant(right, 1)) return left;
    if (is_constant(right, 0) || is_constant(left, 1)) return right;
    return make((Formula){PRODUCT, 0, left, right});
}

static const Formula *polynomial(int shift, int degree) {
    if (degree == 0) return &one;
    const Formula *factor = add(&unknown, make((Formula){CONSTANT, shift + degree}));
    return multiply(factor, polynomial(shift, degree - 1));
}

static const Formula *derivative(const Formula *formula) {
    const Formula *left = formula->left, *right = formula->right;
    switch (formula->kind) {
    case CONSTANT: return &zero;
    case UNKNOWN: return &one;
    case SUM: return add(derivative(left), derivative(right));
    default: return add(multiply(derivative(left), right), multiply(left, derivative(right)));
    }
}

static long value(const Formula *formula, long x) {
    switch (formula->kind) {
    case CONSTANT: return formula->value;
    case UNKNOWN: return x;
    case SUM: return value(formula->left, x) + value(formula->right, x);
    default: return value(formula->left, x) * value(formula->right, x);
    }
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    for (long each = 1; each <= size; each++) {
        used = 0;
        const Formula *formula = polynomial(each % 10, 8);
        for (int order = 0; order < 5; order++) formula = derivative(formula);
        sum += value(formula, 2);
    }
    printf("%ld\n", sum);
}
