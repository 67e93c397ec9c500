"""Damaged programs and requests get an answer: never a crash, a hang or a traceback."""

import json
import random
import re
import subprocess
from collections import Counter

import pytest

from support.compiled import SANITIZED, build_file
from support.mutations import corpus, damage_character, damage_token, mutate, truncate
from test_driver import ENTRY, SERVED, VALUES

pytestmark = pytest.mark.slow

MUTANTS = 5000
REQUESTS = [line for line, _ in VALUES + ENTRY]
LEAF = re.compile(r'null|true|false|\{"[nsv]":"[^"\\]*"\}')
STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def check(flang, path, text):
    """Run from the program's directory, so that its imports are found."""
    words = [flang, "check", "-", "--color", "never"]
    return subprocess.run(words, input=text, cwd=path.parent, capture_output=True, timeout=30)


def test_mutants_of_valid_programs_are_verified_or_refused(flang):
    valid = [path for path in corpus() if check(flang, path, path.read_bytes()).returncode == 0]
    statuses = Counter()
    for seed in range(MUTANTS):
        path = valid[seed % len(valid)]
        done = check(flang, path, mutate(path.read_bytes().decode(), seed).encode())
        errors = done.stderr.decode()
        where = f"seed {seed} on {path}: {errors[:2000]}"
        assert done.returncode in (0, 1), where
        # A failure inside the compiler has no place in the source, and no verdict follows it.
        has_error = re.search(r"^.*:\d+:\d+: \w+\[FLANG_\w+\]: ", errors, re.M)
        assert has_error or done.returncode == 0, where
        assert done.stdout.startswith(b"<stdin>: "), where
        statuses[done.returncode] += 1
    assert min(statuses[0], statuses[1]) > MUTANTS / 20


def graft(line, chance):
    """Put a string or a value of any request in place of one here, so that the JSON stays whole."""
    pattern = chance.choice([LEAF, STRING])
    places = list(pattern.finditer(line))
    if not places:
        return line
    place = chance.choice(places)
    scion = chance.choice(pattern.findall("".join(REQUESTS)))
    return line[: place.start()] + scion + line[place.end() :]


def mutant_request(seed):
    """One line that is not blank, so it has one reply."""
    chance = random.Random(seed)
    line = original = chance.choice(REQUESTS)
    while line == original:
        edits = [graft, damage_character, damage_token, truncate]
        for edit in chance.choices(edits, [10, 4, 2, 1], k=chance.choice([1, 1, 2, 3])):
            line = edit(line, chance)
    return line.replace("\n", " ") if line.strip() else "{"


def test_mutants_of_requests_each_get_a_reply():
    """The sanitized driver also aborts if a request leaves a block behind."""
    requests = [mutant_request(seed) for seed in range(MUTANTS)]
    replies = [json.loads(line) for line in build_file(SERVED, SANITIZED).ask(requests)]
    assert len(replies) == MUTANTS
    outcomes = Counter("value" if reply["ok"] else reply["code"] for reply in replies)
    assert min(outcomes["value"], outcomes["CLI"], outcomes["FLANG_TYPE"]) > MUTANTS / 50
