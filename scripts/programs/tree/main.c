#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *left, *right;
    long key;
} Node;

static void insert(Node **place, long added) {
    while (*place) place = added < (*place)->key ? &(*place)->left : &(*place)->right;
    *place = malloc(sizeof(Node));
    **place = (Node){NULL, NULL, added};
}

static int height(const Node *tree) {
    if (!tree) return 0;
    int low = height(tree->left), high = height(tree->right);
    return 1 + (low > high ? low : high);
}

int main(int count, char **words) {
    long size = atol(words[1]);
    Node *tree = NULL;
    for (long each = 1; each <= size; each++) insert(&tree, each * each * 7919 % 1000003);
    printf("%d\n", height(tree));
}
