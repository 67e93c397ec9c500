"""Write lines, split them into words, and count the vowels of each word."""

import sys


def vowels(word: str) -> int:
    return len([letter for letter in word if letter in "aeiou"])


def answer(size: int) -> int:
    total = 0
    for each in range(1, size + 1):
        line = f"parcel {each} weighs {each * 3} grams today"
        for word in line.split(" "):
            total += vowels(word)
    return total


print(answer(int(sys.argv[1])))
