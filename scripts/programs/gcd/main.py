"""The sum of the greatest common divisors of all pairs of numbers up to `size`."""

import sys


def gcd(left: int, right: int) -> int:
    while right != 0:
        left, right = right, left % right
    return left


def answer(size: int) -> int:
    return sum(gcd(left, right) for left in range(1, size + 1) for right in range(1, size + 1))


print(answer(int(sys.argv[1])))
