"""The total length of the Collatz sequences that start at 1 to `size`."""

import sys


def answer(size: int) -> int:
    steps = 0
    for start in range(1, size + 1):
        value = start
        while value != 1:
            value = value // 2 if value % 2 == 0 else value * 3 + 1
            steps += 1
    return steps


print(answer(int(sys.argv[1])))
