#include <stdio.h>
#include <stdlib.h>

typedef struct {
    long id, score;
} Player;

/* qsort need not be stable, so ties are settled here. */
static int compare(const void *first, const void *second) {
    const Player *left = first, *right = second;
    return left->score != right->score ? right->score - left->score : left->id - right->id;
}

int main(int count, char **words) {
    long size = atol(words[1]), sum = 0;
    Player *players = malloc(size * sizeof *players);
    for (long id = 1; id <= size; id++) players[id - 1] = (Player){id, id * id % 1000003};
    qsort(players, size, sizeof *players, compare);
    for (long i = 0; i < size; i++) sum = (sum * 31 + players[i].id) % 1000000007;
    printf("%ld\n", sum);
}
