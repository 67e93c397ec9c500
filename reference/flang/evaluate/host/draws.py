"""The random numbers of a plan or a run: Mulberry32, so a seed gives the same draws everywhere."""

from collections.abc import Iterator

WORD = 2**32


def draws(seed: int) -> Iterator[int]:
    state = seed % WORD or 0x9E3779B9
    while True:
        state = (state + 0x6D2B79F5) % WORD
        a = (state ^ state >> 15) * (state | 1) % WORD
        b = a ^ (a + (a ^ a >> 7) * (a | 61)) % WORD
        yield b ^ b >> 14
