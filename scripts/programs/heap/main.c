#include <stdio.h>
#include <stdlib.h>

typedef struct heap {
    long time;
    struct heap *left, *right;
} heap;

static heap *merged(heap *one, heap *other) {
    heap *root, **place = &root;
    while (one && other) {
        if (other->time < one->time) {
            heap *earlier = other;
            other = one;
            one = earlier;
        }
        heap *rest = one->right;
        one->right = one->left;
        *place = one;
        place = &one->left;
        one = rest;
    }
    *place = one ? one : other;
    return root;
}

static heap *scheduled(heap *events, heap *event, long time) {
    *event = (heap){time, NULL, NULL};
    return merged(events, event);
}

static long delay(long seed) { return seed * 7919 % 10007; }

int main(int count, char **words) {
    heap *events = NULL;
    for (long each = 1; each <= 10000; each++) {
        events = scheduled(events, malloc(sizeof(heap)), delay(each));
    }
    for (long each = 1, size = atol(words[1]); each <= size; each++) {
        heap *first = events;
        events = scheduled(merged(first->left, first->right), first, first->time + delay(each));
    }
    printf("%ld\n", events->time);
}
