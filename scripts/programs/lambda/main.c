#include <stdio.h>
#include <stdlib.h>

typedef struct Term {
    enum { VARIABLE, LAMBDA, APPLY } kind;
    int index;
    const struct Term *left, *right;
} Term;

/* With no body it is a count, or the successor. */
typedef struct {
    const Term *body;
    union {
        const struct Scope *scope;
        long count;
    };
} Value;

typedef struct Scope {
    Value value;
    const struct Scope *outer;
} Scope;

/* Both are emptied after each power. */
static Term terms[64], *next_term;
static Scope scopes[1 << 18], *next_scope;

static const Term *make(Term term) {
    *next_term = term;
    return next_term++;
}

static const Term *numeral(long count) {
    const Term *body = make((Term){VARIABLE, 0});
    while (count--) body = make((Term){APPLY, 0, make((Term){VARIABLE, 1}), body});
    return make((Term){LAMBDA, 0, make((Term){LAMBDA, 0, body})});
}

static Value evaluated(const Term *term, const Scope *scope);

static Value applied(Value callee, Value value) {
    if (!callee.body) return (Value){.count = value.count + 1};
    *next_scope = (Scope){value, callee.scope};
    return evaluated(callee.body, next_scope++);
}

static Value evaluated(const Term *term, const Scope *scope) {
    if (term->kind == LAMBDA) return (Value){term->left, {scope}};
    if (term->kind == APPLY) {
        return applied(evaluated(term->left, scope), evaluated(term->right, scope));
    }
    for (int index = term->index; index; index--) scope = scope->outer;
    return scope->value;
}

int main(int count, char **words) {
    long sum = 0;
    for (long each = 1, size = atol(words[1]); each <= size; each++) {
        next_term = terms;
        next_scope = scopes;
        Value power = evaluated(make((Term){APPLY, 0, numeral(7), numeral(each % 3 + 4)}), NULL);
        sum += applied(applied(power, (Value){0}), (Value){0}).count;
    }
    printf("%ld\n", sum);
}
