"""Every conformance case, in flang0, in the native compiler, and through emitted C."""

import json
import re

import pytest

from flang.evaluate.reading import parse_json, read_tagged
from flang.evaluate.writing import plain_json, tagged_json
from flang.library.json import print_json
from support.cases import (
    CASES,
    VALID_CASES,
    built_subject,
    file_subject,
    marker_request,
    request_line,
)
from support.command_line import run_both, run_reference
from support.compiled import FLAVOURS


def exactly(value):
    """Text that differs whenever JSON values do: -0 from 0, true from 1, and by field order."""
    return json.dumps(value, ensure_ascii=False)


def load(text):
    return json.loads(text, parse_int=float)


def wanted_outcome(marker):
    is_code = re.fullmatch("[A-Z][A-Z_]+", marker.expected)
    return marker.expected if is_code else exactly(load(marker.expected))


@pytest.mark.parametrize("case", CASES, ids=str)
def test_in_the_reference(case):
    if case.errors:
        reply = run_reference(["check", str(case.path), "--json"])
        assert {(line, code) for _, line, code in reply.places} == case.errors
        assert reply.status == (0 if case.is_accepted else 1)
    else:
        reply = run_reference(["test", str(case.path), "--json"])
        assert reply.status == 0, reply.err
        assert reply.json["passed"] or case.runs
    for marker in case.runs:
        words = ["--function", marker.function, "--args", marker.arguments, *marker.flags.split()]
        reply = run_reference(["run", str(case.path), "--json", *words])
        outcome = (
            reply.json["diagnostics"][0]["code"] if reply.status else load(reply.out)["result"]
        )
        assert (outcome if reply.status else exactly(outcome)) == wanted_outcome(marker), marker


@pytest.mark.parametrize("case", CASES, ids=str)
def test_the_native_compiler_does_the_same(flang, case):
    run_both(flang, "check", str(case.path))
    run_both(flang, "check" if case.errors else "test", str(case.path), "--json")
    for marker in case.runs:
        words = ["--function", marker.function, "--args", marker.arguments, *marker.flags.split()]
        run_both(flang, "run", str(case.path), "--json", *words)


def reply_outcome(reply):
    members = dict(parse_json(reply).pairs)
    if "code" in members:
        return members["code"]
    return exactly(load(print_json(plain_json(read_tagged(members["value"])), False)))


@pytest.mark.parametrize("flavour", FLAVOURS, ids=str)
@pytest.mark.parametrize("case", VALID_CASES, ids=str)
def test_through_emitted_c(case, flavour):
    subject, built = file_subject(case.path), built_subject(case.path, flavour)
    requests = [request_line(name, []) for name in subject.examples]
    requests += [marker_request(subject.entry, marker) for marker in case.runs]
    replies = iter(built.ask(requests))
    for name, expected in subject.examples.items():
        assert json.loads(next(replies)) == {"ok": True, "value": tagged_json(expected)}, name
    assert [reply_outcome(reply) for reply in replies] == [wanted_outcome(run) for run in case.runs]
