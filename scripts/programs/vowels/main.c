#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    for (long each = 1; each <= size; each++) {
        char line[80];
        snprintf(line, sizeof line, "parcel %ld weighs %ld grams today", each, each * 3);
        for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
            for (; *word; word++) sum += strchr("aeiou", *word) != NULL;
        }
    }
    printf("%ld\n", sum);
}
