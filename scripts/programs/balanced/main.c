#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *side[2];
    int key, height;
} Node;

static int height(const Node *tree) { return tree ? tree->height : 0; }

static long heights(const Node *tree) {
    return tree ? tree->height + heights(tree->side[0]) + heights(tree->side[1]) : 0;
}

static Node *measured(Node *tree) {
    int low = height(tree->side[0]), high = height(tree->side[1]);
    tree->height = 1 + (low > high ? low : high);
    return tree;
}

static Node *raised(Node *tree, int way) {
    Node *top = tree->side[way];
    tree->side[way] = top->side[!way];
    top->side[!way] = measured(tree);
    return measured(top);
}

static Node *insert(Node *tree, int added) {
    if (!tree) {
        tree = calloc(1, sizeof *tree);
        tree->key = added;
        return measured(tree);
    }
    int way = added >= tree->key;
    Node *grown = tree->side[way] = insert(tree->side[way], added);
    if (grown->height - height(tree->side[!way]) <= 1) return measured(tree);
    if (height(grown->side[!way]) > height(grown->side[way])) tree->side[way] = raised(grown, !way);
    return raised(tree, way);
}

int main(int count, char **words) {
    Node *tree = NULL;
    for (long each = 1, size = atol(words[1]); each <= size; each++) {
        tree = insert(tree, each * each % 100003);
    }
    printf("%ld\n", heights(tree));
}
