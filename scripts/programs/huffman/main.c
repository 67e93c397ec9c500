#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 20000, LETTERS = 26 };

typedef struct Tree {
    long weight;
    char letter;
    const struct Tree *left, *right;
} Tree;

static int heavier_first(const void *one, const void *other) {
    return (*(Tree *const *)other)->weight - (*(Tree *const *)one)->weight;
}

static const Tree *built(const char *text) {
    static Tree nodes[2 * LETTERS];
    Tree *next = nodes, *trees[LETTERS];
    long counts[128] = {0}, count = 0;
    for (int at = 0; at < LENGTH; at++) counts[(int)text[at]]++;
    for (int letter = 'a'; letter <= 'z'; letter++) {
        if (counts[letter]) *(trees[count++] = next++) = (Tree){counts[letter], letter};
    }
    for (; count > 1; count--) {
        qsort(trees, count, sizeof *trees, heavier_first);
        const Tree *left = trees[count - 1], *right = trees[count - 2];
        *(trees[count - 2] = next++) = (Tree){left->weight + right->weight, 0, left, right};
    }
    return trees[0];
}

static void add_codes(const Tree *tree, char *code, int size, char codes[][LETTERS]) {
    if (tree->letter) {
        code[size] = '\0';
        strcpy(codes[(int)tree->letter], code);
        return;
    }
    code[size] = '0';
    add_codes(tree->left, code, size + 1, codes);
    code[size] = '1';
    add_codes(tree->right, code, size + 1, codes);
}

int main(int count, char **words) {
    static char text[LENGTH], decoded[LENGTH], bits[LENGTH * LETTERS], codes[128][LETTERS];
    long sum = 0;
    for (long seed = 1, size = atol(words[1]); seed <= size; seed++) {
        for (long each = 1; each <= LENGTH; each++) {
            long place = each * (each + seed) % 10007 % (each % 26 + 1);
            text[each - 1] = "etaoinshrdlcumwfgypbvkjxqz"[place];
        }
        const Tree *root = built(text), *tree = root;
        char code[LETTERS], *end = bits, *letter = decoded;
        add_codes(root, code, 0, codes);
        for (int at = 0; at < LENGTH; at++) end = stpcpy(end, codes[(int)text[at]]);
        for (const char *bit = bits; bit < end; bit++) {
            tree = *bit == '0' ? tree->left : tree->right;
            if (tree->letter) *letter++ = tree->letter, tree = root;
        }
        if (!memcmp(text, decoded, LENGTH)) sum += end - bits;
    }
    printf("%ld\n", sum);
}
