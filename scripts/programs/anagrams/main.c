#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 1 << 17 };

typedef struct {
    char key[12];
    int count;
} Entry;

static int by_letter(const void *one, const void *other) {
    return *(const char *)one - *(const char *)other;
}

static Entry *find(const char *key) {
    static Entry entries[SLOTS];
    unsigned hash = 2166136261u;
    for (const char *letter = key; *letter; letter++) hash = (hash ^ *letter) * 16777619u;
    while (entries[hash % SLOTS].count && strcmp(entries[hash % SLOTS].key, key)) hash++;
    return &entries[hash % SLOTS];
}

int main(int count, char **words) {
    long sum = 0;
    for (long seed = 1, size = atol(words[1]); seed <= size; seed++) {
        char key[12] = "";
        long length = seed % 5 + 4;
        for (long each = 1; each <= length; each++) {
            key[each - 1] = "etaoinshrdlu"[seed * (seed + each) * each % 10007 % 12];
        }
        qsort(key, length, 1, by_letter);
        Entry *entry = find(key);
        strcpy(entry->key, key);
        sum += entry->count++;
    }
    printf("%ld\n", sum);
}
