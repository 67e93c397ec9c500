"""Count how often each of some 50,000 words comes, in a hash table, and sum the counts' squares."""

import sys


def answer(size: int) -> int:
    counts: dict[str, int] = {}
    for each in range(1, size + 1):
        word = f"word{each * each % 100003}"
        counts[word] = counts.get(word, 0) + 1
    return sum(count * count for count in counts.values())


print(answer(int(sys.argv[1])))
