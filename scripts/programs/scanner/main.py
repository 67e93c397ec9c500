"""Write a long sum of products, then read it a character at a time and work it out, 100 times."""

import sys


def scan(text: str, total: int) -> int:
    product, value = 1, 0
    for letter in text:
        if letter == "+":
            total, product, value = total + product * value, 1, 0
        elif letter == "*":
            product, value = product * value, 0
        elif letter != " ":
            value = value * 10 + ord(letter) - 48
    return total + product * value


def answer(size: int) -> int:
    text, total = " + ".join(f"{each % 1000} * {each % 37}" for each in range(1, size + 1)), 0
    for _ in range(100):
        total = scan(text, total)
    return total


print(answer(int(sys.argv[1])))
