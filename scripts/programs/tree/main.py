"""The height of a persistent search tree of scattered keys."""

import sys

Tree = tuple["Tree", int, "Tree"] | None


def insert(tree: Tree, added: int) -> Tree:
    if tree is None:
        return None, added, None
    left, key, right = tree
    if added < key:
        return insert(left, added), key, right
    return left, key, insert(right, added)


def height(tree: Tree) -> int:
    return 0 if tree is None else 1 + max(height(tree[0]), height(tree[2]))


def answer(size: int) -> int:
    tree: Tree = None
    for each in range(1, size + 1):
        tree = insert(tree, each * each * 7919 % 1000003)
    return height(tree)


print(answer(int(sys.argv[1])))
