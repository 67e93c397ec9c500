#include <stdio.h>
#include <stdlib.h>

#define CLAUSES 170

typedef struct {
    int count, literals[3];
} clause;

static int can_hold(const clause *clauses, int count);

static int can_hold_with(const clause *clauses, int count, int literal) {
    clause left[CLAUSES];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int is_met = 0;
        left[kept].count = 0;
        for (int j = 0; j < clauses[i].count; j++) {
            int each = clauses[i].literals[j];
            is_met |= each == literal;
            if (each != -literal) left[kept].literals[left[kept].count++] = each;
        }
        kept += !is_met;
    }
    return can_hold(left, kept);
}

static int can_hold(const clause *clauses, int count) {
    if (!count) return 1;
    const clause *shortest = clauses;
    for (int i = 1; i < count; i++) {
        if (clauses[i].count < shortest->count) shortest = &clauses[i];
    }
    if (!shortest->count) return 0;
    int literal = shortest->literals[0];
    return can_hold_with(clauses, count, literal) || can_hold_with(clauses, count, -literal);
}

int main(int argc, char **argv) {
    long size = atol(argv[1]), count = 0;
    for (long seed = 1; seed <= size; seed++) {
        clause clauses[CLAUSES];
        for (int i = 0; i < CLAUSES; i++) {
            clauses[i].count = 3;
            for (int j = 0; j < 3; j++) {
                long place = seed * 510 + (i + 1) * 3 + j + 1;
                int drawn = place * place % 1000003 * 7919 % 10007 % 80;
                clauses[i].literals[j] = drawn < 40 ? drawn + 1 : 39 - drawn;
            }
        }
        count += can_hold(clauses, CLAUSES);
    }
    printf("%ld\n", count);
}
