#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORDS 10000
#define SLOTS 8192

typedef struct {
    char key[8];
    const char **words;
    int count, room;
} entry;

static char words[WORDS][4], text[4 * WORDS + 1];
static entry followers[SLOTS];

/* The entry of two words. A new one has no followers. */
static entry *entry_of(const char *before, const char *last) {
    char key[8];
    stpcpy(stpcpy(stpcpy(key, before), " "), last);
    unsigned hash = 2166136261u;
    for (const char *letter = key; *letter; letter++) hash = (hash ^ *letter) * 16777619u;
    for (unsigned slot = hash % SLOTS;; slot = (slot + 1) % SLOTS) {
        if (!followers[slot].count) strcpy(followers[slot].key, key);
        if (!strcmp(followers[slot].key, key)) return &followers[slot];
    }
}

static void learn(void) {
    for (int slot = 0; slot < SLOTS; slot++) followers[slot].count = 0;
    for (int place = 2; place < WORDS; place++) {
        entry *known = entry_of(words[place - 2], words[place - 1]);
        if (known->count == known->room) {
            known->room = 2 * known->room + 4;
            known->words = realloc(known->words, known->room * sizeof *known->words);
        }
        known->words[known->count++] = words[place];
    }
}

static long write_text(void) {
    const char *before = words[0], *last = words[1];
    char *end = text;
    for (int turn = 1; turn <= WORDS; turn++) {
        entry *choices = entry_of(before, last);
        before = last;
        last = choices->count ? choices->words[turn % choices->count] : words[0];
        end = stpcpy(stpcpy(end, " "), last);
    }
    return end - text;
}

int main(int argc, char **argv) {
    long size = atol(argv[1]), sum = 0;
    for (long seed = 1; seed <= size; seed++) {
        for (long each = 1; each <= WORDS; each++) {
            sprintf(words[each - 1], "w%ld", (each * each + seed * each) % 10007 % 47);
        }
        learn();
        sum += write_text();
    }
    printf("%ld\n", sum);
}
