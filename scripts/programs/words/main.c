#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *word;
    long count;
} Entry;

static Entry *find(Entry *entries, size_t capacity, const char *word) {
    unsigned hash = 2166136261u;
    for (const char *letter = word; *letter; letter++) hash = (hash ^ *letter) * 16777619u;
    size_t slot = hash & (capacity - 1);
    while (entries[slot].word && strcmp(entries[slot].word, word)) {
        slot = (slot + 1) & (capacity - 1);
    }
    return &entries[slot];
}

static Entry *doubled(Entry *entries, size_t capacity) {
    Entry *wider = calloc(2 * capacity, sizeof *wider);
    for (size_t i = 0; i < capacity; i++) {
        if (entries[i].word) *find(wider, 2 * capacity, entries[i].word) = entries[i];
    }
    free(entries);
    return wider;
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    size_t capacity = 16, used = 0;
    Entry *entries = calloc(capacity, sizeof *entries);
    for (long each = 1; each <= size; each++) {
        char word[32];
        snprintf(word, sizeof word, "word%ld", each * each % 100003);
        Entry *entry = find(entries, capacity, word);
        if (entry->count++) continue;
        entry->word = strdup(word);
        if (++used * 2 > capacity) {
            entries = doubled(entries, capacity);
            capacity *= 2;
        }
    }
    for (size_t i = 0; i < capacity; i++) sum += entries[i].count * entries[i].count;
    printf("%ld\n", sum);
}
