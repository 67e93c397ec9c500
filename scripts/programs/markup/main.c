#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHILDREN = 4 };

/* With no children, `text` is words, and otherwise the element's name. */
typedef struct Node {
    const char *text;
    long id;
    const struct Node *children;
} Node;

/* It is emptied after each page. */
static Node arena[1 << 13], *unused;

static Node page(long id, int depth) {
    static const char *texts[] = {"fish & chips", "a plain line of text", "1 < 2 & 2 < 3"};
    static const char *names[] = {"div", "p", "li"};
    if (!depth) return (Node){texts[id % 3]};
    Node *children = unused;
    unused += CHILDREN;
    for (int at = 0; at < CHILDREN; at++) children[at] = page(id * 4 + at + 1, depth - 1);
    return (Node){names[id % 3], id, children};
}

static char *write_node(char *end, Node node) {
    if (node.children) {
        end += sprintf(end, "<%s id=%ld>", node.text, node.id);
        for (int at = 0; at < CHILDREN; at++) end = write_node(end, node.children[at]);
        return end + sprintf(end, "</%s>", node.text);
    }
    for (const char *letter = node.text; *letter; letter++) {
        if (*letter == '&') end = stpcpy(end, "&amp;");
        else if (*letter == '<') end = stpcpy(end, "&lt;");
        else *end++ = *letter;
    }
    return end;
}

int main(int count, char **words) {
    static char html[1 << 18];
    long sum = 0;
    for (long seed = 1, size = atol(words[1]); seed <= size; seed++) {
        unused = arena;
        sum += write_node(html, page(seed, 6)) - html;
    }
    printf("%ld\n", sum);
}
