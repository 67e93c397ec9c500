"""Which processes are ready, as a Fenwick tree: changing one or finding the k-th takes log n steps.

Counted from 1, item i counts the ready among the last `i & -i` processes up to i. The length is a
power of two, so the last item counts them all.
"""


def count_ready(tree: list[int], position: int, change: int) -> None:
    """`change` is 1 for a process that has become ready, and -1 for one that no longer is."""
    while position >= len(tree):
        tree += [*[0] * (len(tree) - 1), tree[-1]]
    while position < len(tree):
        tree[position] += change
        position |= position + 1


def nth_ready(tree: list[int], index: int) -> int:
    """The ready process that has `index` ready ones before it."""
    passed, step = 0, len(tree)
    while step := step // 2:
        count = tree[passed + step - 1]
        if count <= index:
            index -= count
            passed += step
    return passed
