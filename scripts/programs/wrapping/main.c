#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 10000 };

/* The lines go to `page`, each with its end. */
static int wrap(const char *text, int width, char *page) {
    int lines = 1, used = 0;
    while (*text) {
        int size = strcspn(text, " ");
        if (used && used + 1 + size > width) *page++ = 0, used = 0, lines++;
        if (used) *page++ = ' ', used++;
        page = (char *)memcpy(page, text, size) + size;
        used += size;
        text += size + (text[size] == ' ');
    }
    *page = 0;
    return lines;
}

int main(int count, char **words) {
    static char text[12 * WORDS], page[12 * WORDS];
    char *end = text;
    for (int each = 1; each <= WORDS; each++) {
        int size = each * each % 101 % 11 + 1;
        end += sprintf(end, "%s%.*s", each > 1 ? " " : "", size, "abcdefghijk");
    }
    long sum = 0;
    for (long each = 21, size = atol(words[1]); each <= size + 20; each++) {
        int width = each % 60 + 20;
        const char *line = page;
        for (int lines = wrap(text, width, page); lines > 0; lines--) {
            long length = strlen(line);
            sum += (width - length) * (width - length);
            line += length + 1;
        }
    }
    printf("%ld\n", sum);
}
