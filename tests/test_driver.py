"""The driver protocol and the entry: the same cases for both evaluators and for emitted C."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.compiled import FLAVOURS, QUICK, build_file

SERVED = Path(__file__).parent / "programs/served.flang"
EXECUTORS = ["flang0", "flang", *FLAVOURS]

NOT_OBJECT = "the request is not a JSON object on one line"
NO_FUNCTION = 'the request needs "fn", a string with the name of a function'
BAD_LIMIT = '"{}" must be a whole number from 0 to 9007199254740991'
BAD_VALUE = (
    'a value must be null, true, false, {"n":"2.5"}, {"s":"oak"}, {"l":[V]}, {"r":[["x",V]]} '
    'or {"v":"Dot","f":[["x",V]]}'
)
SURROGATE = "the request holds a surrogate escape that has no partner"
TOO_DEEP = "a value is nested more than 100000 deep"


def call(name, *arguments, more=""):
    return f'{{"fn":"{name}","args":[{",".join(arguments)}]{more}}}'


def value(tagged):
    return f'{{"ok":true,"value":{tagged}}}'


def failure(code, message):
    reply = {"ok": False, "code": code, "message": message}
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def malformed(message):
    return failure("CLI", message)


def refused(function, message):
    return failure("FLANG_TYPE", f"function «{function}»: {message}")


def limited(message):
    return failure("FLANG_RECURSION_LIMIT", f"function «Stairs» {message}")


def not_taken(name):
    message = f"the program never takes «{name}» as a function value with these captures"
    return failure("FLANG_APPLY", message)


def n(text):
    return f'{{"n":"{text}"}}'


def parcel(*boxes):
    return f'{{"r":[["boxes",{{"l":[{",".join(boxes)}]}}]]}}'


def box(size, more=""):
    return f'{{"r":[["size",{size}]{more}]}}'


def nested(depth, opening='{"l":[', closing="]}"):
    return opening * depth + "null" + closing * depth


def echoed(tagged, back=None):
    return call("Same", tagged), value(back or tagged)


VALUES = [
    (call("Scale", f'{{"l":[{n(2)}]}}', n(1.5)), value(f'{{"l":[{n(3)}]}}')),
    (call("Length", '{"s":"мир 🌍"}'), value(n(5))),
    (call("Length", r'{"s":"\ud83c\uDF0D\\ud800"}'), value(n(7))),
    (' { "x" : [{}, 1e5], "args" : [ { "s" : "" } ] , "fn" : "Length" } \r', value(n(0))),
    ('{"fn":"Length","fn":"Takes"}', value(n(5))),
    *[echoed(each) for each in ["null", "true", "false", '{"l":[]}', '{"r":[]}']],
    *[echoed(n(each)) for each in ["-0", "NaN", "Infinity", "-Infinity", "1e+21", "5e-324"]],
    *[echoed(n(a), n(b)) for a, b in [("+.5", "0.5"), ("007", "7"), ("-4e400", "-Infinity")]],
    echoed(r'{"s":"\"\\\b\f\n\r\t\u0000\u001f"}'),
    echoed(r'{"s":"\/\u007F\u2028\u044F"}', '{"s":"/\x7f\u2028я"}'),
    echoed('{"r":[["z",null],["",true]]}'),
    echoed('{"v":"Dot"}', '{"v":"Dot","f":[]}'),
    echoed('{"f":[["x",null]],"v":"Dot"}', '{"v":"Dot","f":[["x",null]]}'),
    (
        call("Alike", '{"r":[["a",null],["b",true]]}', '{"r":[["b",true],["a",null]]}'),
        value("true"),
    ),
    (call("Alike", '{"r":[]}', '{"v":""}'), value("false")),
    (call("Alike", n(0), n("-0")), value("false")),
    (call("Alike", n("NaN"), n("NaN")), value("true")),
    (call("Text", n("-0")), value('{"s":"0"}')),
    (call("Text", "null"), value('{"s":"ничто"}')),
    (call("Same parcel", parcel(box(n(1)))), value(parcel(box(n(1), ',["label",null]')))),
    (
        call("Same order", '{"v":"Read file","f":[["path",{"s":"a"}]]}'),
        value('{"v":"Прочитать файл","f":[["путь",{"s":"a"}]]}'),
    ),
    (call("Apply", f'{{"v":"Gap","f":[["b",{n(30)}]]}}', n(5)), value(n(-25))),
]

MALFORMED = [
    *[
        (line, malformed(NOT_OBJECT))
        for line in [
            "hello", "[]", "7", '"fn"', "{", '{"fn":"Takes"} x', '{"fn":"Takes",}', "{'fn':1}",
            '{"fn":"Takes","x":NaN}', '{"fn":"Takes","x":01}', '{"fn":"Takes","x":1.}',
            '{"fn":"a\tb"}', r'{"fn":"\x"}', r'{"fn":"\u12"}', r'{"fn":"\ud800"', "\0", "\f",
            '\ufeff{"fn":"Takes"}',
        ]
    ],
    *[
        (f'{{"x":"{escape}"}}', malformed(SURROGATE))
        for escape in [r"\ud800", r"\uDC00", r"\ud800\u0041", r"\ud800\ud800\udc00", r"\\\udfff"]
    ],
    *[(line, malformed(NO_FUNCTION)) for line in ["{}", '{"fn":null}', '{"fn":1,"steps":-1}']],
    *[
        (f'{{"fn":"Nobody","args":1,"depth":{limit}}}', malformed(BAD_LIMIT.format("depth")))
        for limit in ["-1", "1.5", "1e3", '""', '" 1"', '"٣"', "null", "true", "9007199254740992"]
    ],
    ('{"fn":"Takes","depth":[],"steps":[]}', malformed(BAD_LIMIT.format("steps"))),
    ('{"fn":"Takes","args":null}', malformed('"args" must be a list of tagged values')),
    *[
        (call("Nobody", tagged), malformed(BAD_VALUE))
        for tagged in [
            "1", '"a"', "[]", "{}", '{"x":"1"}', '{"n":1}', '{"s":null}', '{"l":{}}', '{"l":[1]}',
            '{"n":"1","s":""}', '{"s":"","s":""}', '{"f":[]}', '{"v":"A","f":null}', '{"v":1}',
            '{"r":[["x"]]}', '{"r":[[1,null]]}', '{"r":[["x",null,null]]}', '{"r":["xy"]}',
            '{"v":"A","f":[],"r":[]}',
        ]
    ],
    *[
        (call("Same", n(text)), malformed(f'"{text}" is not the text of a number'))
        for text in ["", " 1", "5.", "1e", "0x1F", "nan", "+Infinity", "1_0"]
    ],
    (call("Same", '{"r":[["я",null],["я",1]]}'), malformed('the field "я" is given twice')),
]  # fmt: skip

ENTRY = [
    (
        call("takes"),
        failure(
            "FLANG_UNKNOWN_NAME", "there is no function «takes» that can be called from outside"
        ),
    ),
    (call("Length"), refused("Length", "the argument text, of type string, is missing")),
    (call("Takes", "null"), refused("Takes", "too many arguments (wanted: 0, given: 1)")),
    (
        call("Scale", "true"),
        refused("Scale", "xs must be of type list number, but it is a boolean"),
    ),
    *[
        (
            call("Length", tagged),
            refused("Length", f"text must be of type string, but it is {kind}"),
        )
        for tagged, kind in [
            ("null", "null"),
            (n("-0"), "the number 0"),
            ('{"l":[]}', "a list"),
            ('{"r":[]}', "a record"),
            ('{"v":"Dot"}', "the variant «Dot»"),
        ]
    ],
    *[
        (
            call("Same parcel", parcel(box(n(1)), second)),
            refused("Same parcel", f"parcel.{message}"),
        )
        for second, message in [
            (box(n(1.5)), "boxes[2].size must be of type nat, but it is the number 1.5"),
            (
                box(n(1), ',["label",true]'),
                "boxes[2].label must be of type string, but it is a boolean",
            ),
            ('{"r":[]}', "boxes[2], of type «Box», lacks the field «size»"),
            (box("true", ',["x",null]'), "boxes[2], of type «Box», cannot have the field «x»"),
            ('{"v":"Box"}', "boxes[2] must be of type «Box», but it is the variant «Box»"),
        ]
    ],
    (
        call("Same order", '{"v":"Exit","f":[["code",null],["код",null]]}'),
        refused("Same order", "order, of type «Order», has the field «код» under both its names"),
    ),
    (call("Apply", '{"v":"Stairs"}', n(1)), not_taken("Stairs")),
    (call("Apply", '{"v":"Gap"}', n(1)), not_taken("Gap")),
    (call("Apply", '{"v":"Gap","f":[["b",null],["c",null]]}', n(1)), not_taken("Gap")),
    (
        call("Apply", '{"v":"Length"}', n(1)),
        refused(
            "Apply",
            "f must be of type function from number to number, but it is the variant «Length»",
        ),
    ),
    (
        call("Apply", f'{{"v":"Gap","f":[["b",{n(-1)}]]}}', n(1)),
        refused("Apply", "f.b must be of type nat, but it is the number -1"),
    ),
]

LIMITS = [
    (call("Stairs", n(3), more=',"steps":"4","depth":4'), value(n(6))),
    (
        call("Stairs", n(3), more=',"steps":3'),
        limited("used up the step limit (3) at call depth 4"),
    ),
    (
        call("Stairs", n(3), more=',"depth":"3"'),
        limited("passed the depth limit (3) at call depth 4"),
    ),
    (call("Stairs", n(99_999)), value(n(199_998))),
    (call("Stairs", n(100_000)), limited("passed the depth limit (100000) at call depth 100001")),
    (call("Stairs", n(100_000), more=',"depth":0'), value(n(200_000))),
]

DEEP = [
    echoed(nested(100_000)),
    (call("Chains are alike", n(150_000)), value("true")),
]


@pytest.fixture(params=EXECUTORS, ids=str)
def driver(request):
    """The command line of a driver."""
    if request.param == "flang":
        return [request.getfixturevalue("flang"), "serve", SERVED]
    if request.param == "flang0":
        return [sys.executable, "-m", "flang", "serve", SERVED]
    return [build_file(SERVED, request.param).driver]


def serve(driver, octets, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(driver, input=octets, timeout=120, check=False, **streams)


def expect(driver, cases):
    served = serve(driver, "".join(line + "\n" for line, _ in cases).encode())
    assert (served.returncode, served.stderr.decode()) == (0, "")
    replies = served.stdout.decode().split("\n")[:-1]
    pairs = zip(cases, replies, strict=True)
    assert [(line[:200], reply[:300]) for (line, wanted), reply in pairs if reply != wanted] == []


@pytest.mark.parametrize(
    "cases",
    [VALUES, MALFORMED, ENTRY, LIMITS, DEEP],
    ids=["values", "malformed", "entry", "limits", "deep"],
)
def test_replies(driver, cases):
    expect(driver, cases)


# Not under ASan, which cannot follow a jump over more than 64 MB of stack.
@pytest.mark.parametrize("driver", ["flang0", "flang", QUICK], indirect=True, ids=str)
def test_values_that_are_too_deep(driver):
    lines = [call("Same", nested(100_001)), call("Same", nested(100_001, '{"r":[["x",', "]]}"))]
    expect(driver, [(line, malformed(TOO_DEEP)) for line in [*lines, "[" * 500_000]])


def test_a_mark_blank_lines_and_no_final_line_feed_are_fine(driver):
    served = serve(driver, '\ufeff{"fn":"Takes"}\r\n\n \t\r\n{"fn":"Takes"}'.encode())
    assert (served.returncode, served.stdout.decode()) == (0, (value(n(5)) + "\n") * 2)


@pytest.mark.parametrize("octets", [b"\xff", b"\xed\xa0\x80", b"\xd1"])
def test_a_line_that_is_not_text_ends_the_driver(driver, octets):
    served = serve(driver, b'{"fn":"Takes"}\n\n"\xd1\x8f' + octets + b'\n{"fn":"Takes"}\n')
    assert (served.returncode, served.stdout.decode()) == (1, value(n(5)) + "\n")
    assert served.stderr == b"FLANG_IO_NOT_TEXT: line 3 is not UTF-8 text at byte 4\n"


def test_each_reply_comes_before_the_next_request(driver):
    with subprocess.Popen(
        driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as child:
        for length in range(2):
            child.stdin.write(call("Length", f'{{"s":"{"a" * length}"}}').encode() + b"\n")
            assert child.stdout.readline().decode() == value(n(length)) + "\n"
    assert child.returncode == 0


def test_a_closed_pipe_ends_the_driver_quietly(driver):
    reading, writing = os.pipe()
    os.close(reading)
    served = serve(driver, b'{"fn":"Takes"}\n', stdout=writing)
    os.close(writing)
    assert (served.returncode, served.stderr) == (-signal.SIGPIPE, b"")


def test_a_full_disk_is_an_error(driver):
    with open("/dev/full", "wb") as full:
        served = serve(driver, b'{"fn":"Takes"}\n', stdout=full)
    assert served.returncode > 0
    assert served.stderr.endswith(b"standard output: no space left on the device\n")


@pytest.mark.slow
def test_a_request_over_the_size_limit_is_refused(driver):
    served = serve(driver, b" " * 2**28 + b'{}\n{"fn":"Takes"}\n')
    replies = [malformed("the request is larger than 256 MiB"), value(n(5))]
    assert served.stdout.decode().splitlines() == replies


@pytest.mark.slow
def test_a_reply_a_million_deep_is_given_or_refused_but_never_a_crash(driver):
    served = serve(driver, call("Grow", n(1_000_000), '{"v":"End"}').encode())
    chain = '{"v":"Link","f":[["next",' * 10**6 + '{"v":"End","f":[]}' + "]]}" * 10**6
    out_of_stack = "the host stack ran out; make the recursion or the value less deep"
    replies = [value(chain) + "\n", failure("FLANG_RECURSION_LIMIT", out_of_stack) + "\n"]
    assert served.returncode == 0
    assert any(served.stdout.decode() == reply for reply in replies)
