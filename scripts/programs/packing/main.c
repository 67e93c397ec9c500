#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PHRASES = 4096, SLOTS = 4 * PHRASES };

typedef struct {
    const char *phrase;
    int size, code;
} Entry;

static Entry *find(const char *phrase, int size) {
    static Entry entries[SLOTS];
    unsigned hash = 2166136261u;
    for (int at = 0; at < size; at++) hash = (hash ^ phrase[at]) * 16777619u;
    for (;; hash++) {
        Entry *entry = &entries[hash % SLOTS];
        if (!entry->size || (entry->size == size && !memcmp(entry->phrase, phrase, size))) {
            return entry;
        }
    }
}

int main(int count, char **words) {
    static const char letters[] = "abcdef";
    long size = atol(words[1]), sum = 0;
    char *text = malloc(size), *phrase = text;
    for (long each = 1; each <= size; each++) text[each - 1] = letters[each * each % 10007 % 6];
    int known = 0;
    for (; known < 6; known++) *find(letters + known, 1) = (Entry){letters + known, 1, known};
    for (char *letter = text; letter < text + size; letter++) {
        Entry *longer = find(phrase, letter + 1 - phrase);
        if (longer->size) continue;
        sum += find(phrase, letter - phrase)->code;
        if (known < PHRASES) *longer = (Entry){phrase, letter + 1 - phrase, known++};
        phrase = letter;
    }
    printf("%ld\n", sum + find(phrase, text + size - phrase)->code);
}
