"""Loading, visibility and embedded files. Every check runs in both compilers, which must agree."""

import os
from pathlib import Path

import pytest

from flang.limits import MAX_FILE_BYTES
from support.command_line import module, run_both, write_files


@pytest.fixture
def check(flang, tmp_path, monkeypatch):
    """Write the files in a fresh project, and check the first."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.delenv("FLANG_MODULE_DIR", raising=False)

    def run(files, *flags):
        write_files(files)
        return run_both(flang, "check", next(iter(files)), "--json", *flags)

    return run


def function_names(reply):
    return [function["name"] for function in reply.json["functions"]]


def calling(name):
    return f"function «Main»\n  returns number\n  «{name}»\n"


def embedding(form, path):
    return f'function «Main»\n  returns number\n  length embedded {form} "{path}"\n'


def test_program_order_is_the_order_of_finishing(check):
    reply = check(
        {
            "a.flang": module("A", "uses «B»", "uses «C»", functions="a"),
            "b.flang": module("B", "uses «D»", functions="b"),
            "c.flang": module("C", 'uses «D» from "d.flang"', functions="c"),
            "d.flang": module("D", functions="d"),
        }
    )
    assert function_names(reply) == ["d", "b", "c", "a"]


def test_a_cycle_names_its_files_in_order(check):
    reply = check(
        {
            "a.flang": module("A", "uses «B»"),
            "b.flang": module("B", 'uses «C» from "lib/c.flang"'),
            "lib/c.flang": module("C", "uses «B»"),
        }
    )
    assert reply.places == [("lib/c.flang", 2, "FLANG_IMPORT_CYCLE")]
    assert ": b.flang → lib/c.flang → b.flang;" in reply.messages[0]


def test_a_file_is_known_by_its_resolved_path(check):
    write_files(
        {
            "lib/b.flang": module("B", 'uses «C» from "c.flang"', functions="b"),
            "lib/c.flang": module("C", functions="c"),
        }
    )
    os.symlink("lib/b.flang", "one.flang")
    os.symlink("lib/b.flang", "two.flang")
    reply = check({"a.flang": module("A", "uses «B»", 'uses «B» from "lib/../two.flang"')})
    assert function_names(reply) == ["c", "b"]


def test_search_stops_below_a_directory_with_no_source(check):
    reply = check({"x/y/z/a.flang": module("A", "uses «B»"), "x/b.flang": module("B")})
    assert reply.places == [(None, 2, "FLANG_IMPORT_NOT_FOUND")]
    assert 'in ".", the library;' in reply.messages[0]
    assert check({"x/y/z/a.flang": module("A", "uses «B»"), "x/y/any.flang": ""}).status == 0


def test_module_directories_come_in_order_and_before_the_library(check, monkeypatch):
    monkeypatch.setenv("FLANG_MODULE_DIR", "absent::first:second")
    reply = check(
        {
            "src/a.flang": module("A", "uses «Lists»"),
            "first/l.flang": module("Lists", functions=["first"]),
            "second/l.flang": module("Lists", functions=["second"]),
        }
    )
    assert function_names(reply) == ["first"]


def test_search_passes_over_what_is_no_source_file(check):
    os.mkfifo("pipe.flang")
    os.mkdir("folder.flang")
    os.symlink("nowhere", "dangling.flang")
    write_files({os.fsdecode(b"\xff.flang"): module("B"), "binary.flang": b"\xff\xfe"})
    assert check({"a.flang": module("A", "uses «B»"), "b.flang": module("B")}).status == 0


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("absent.flang", "no such file or directory"),
        ("a\\u0000b", "no such file or directory"),
        (".", "it is a directory"),
        ("a.flang/../a.flang", "not a directory"),
        ("pipe", "it is not a regular file"),
        ("loop", "too many symbolic links"),
        ("n" * 300, "the name is too long"),
    ],
)
def test_an_unreadable_import_gives_its_cause(check, path, cause):
    os.mkfifo("pipe")
    os.symlink("loop", "loop")
    reply = check({"a.flang": module("A", f'uses «B» from "{path}"')})
    assert reply.places == [(None, 2, "FLANG_IMPORT_NOT_FOUND")]
    assert reply.messages[0].endswith(cause)


def test_a_cause_is_worded_in_the_language_of_the_file(check):
    reply = check({"a.flang": 'модуль «А»\n  использует «Б» из "б.flang"\n'})
    assert reply.messages[0].endswith("нет такого файла или каталога")


@pytest.mark.parametrize(
    "bad",
    [b"\xff", b"\x80", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe2\x82"],
)
def test_text_that_is_not_utf8_is_placed_at_its_first_bad_byte(check, bad):
    text = "\ufeffmodule «B»\r\n\r// мир 🌍".encode() + bad
    reply = check({"a.flang": module("A", "uses «B»"), "b.flang": text})
    (diagnostic,) = reply.json["diagnostics"]
    assert diagnostic["code"] == "FLANG_LEX"
    assert diagnostic["span"] == {"line": 3, "column": 9, "file": "b.flang"}


def test_the_size_limit_counts_bytes(check):
    half = "я" * (MAX_FILE_BYTES // 4)
    files = {"a.flang": embedding("folder", "data"), "data/one": half, "data/two": half}
    assert check(files).status == 0
    assert check(files | {"data/three": "!"}).places == [(None, 3, "FLANG_LIMIT")]
    assert check({"big.flang": f"//{half}{half}"}).places == [(None, 1, "FLANG_LIMIT")]
    late_bad_byte = f"//\n{half}{half}".encode() + b"\xff"
    assert check({"big.flang": late_bad_byte}).places == [(None, 1, "FLANG_LIMIT")]


def test_a_long_chain_of_imports_loads(check):
    count = 300
    files = {f"m{n}.flang": module(n, f"uses «{n + 1}»") for n in range(count)}
    files["m0.flang"] += calling("deep")
    assert check(files | {"last.flang": module(count, functions=["deep"])}).status == 0


def test_a_library_name_is_nearer_through_a_user_line(check):
    write_files(
        {
            "lib/outer.flang": module("Outer", 'uses «Inner» from "inner.flang"', functions="f"),
            "lib/inner.flang": module("Inner", functions="fg"),
        }
    )

    def places(name, *lines):
        return check({"a.flang": module("A", *lines) + calling(name)}, "--library", "lib").places

    assert places("f", "uses «Outer»") == []
    assert places("g", "uses «Outer»") == []
    assert places("f", "uses «Outer»", "uses «Inner»") == [(None, 6, "FLANG_AMBIGUOUS_NAME")]
    assert places("f", "uses «Outer»", "uses «Inner» only «g»") == []


def test_library_modules_see_only_the_library_and_embed_nothing(check):
    reply = check(
        {
            "a.flang": module("A", "uses «L»"),
            "b.flang": module("B"),
            "lib/l.flang": module("L", "uses «B»") + embedding("file", "l.flang"),
        },
        "--library=lib",
    )
    assert reply.places == [
        ("library:L", 2, "FLANG_IMPORT_NOT_FOUND"),
        ("library:L", 5, "FLANG_EMBED"),
    ]


def test_the_variants_of_a_duplicate_sum_are_not_reported_again(check):
    def sum_type(name):
        return f"type «{name}»\n  variant V\n"

    reply = check(
        {
            "a.flang": module("A", "uses «B»", "uses «C»") + sum_type("T"),
            "b.flang": module("B") + sum_type("T"),
            "c.flang": module("C") + sum_type("U"),
        }
    )
    assert reply.places == [
        ("c.flang", 3, "FLANG_DUPLICATE_NAME"),
        (None, 4, "FLANG_DUPLICATE_NAME"),
    ]
    assert 'both "b.flang" and "a.flang"' in reply.messages[1]


@pytest.mark.parametrize(
    ("form", "path"),
    [
        ("file", "../data/note"),
        ("file", "link"),
        ("folder", "../data"),
        ("folder", "links"),
    ],
)
def test_nothing_is_embedded_from_outside_the_root(check, form, path):
    write_files({"data/note": "private", "src/links/own": ""})
    os.symlink("../data/note", "src/link")
    os.symlink("../../data/note", "src/links/link")
    reply = check({"src/a.flang": embedding(form, path)})
    assert reply.places == [(None, 3, "FLANG_EMBED")]
    assert "outside the project" in reply.messages[0]
    assert check({"src/a.flang": embedding(form, path), ".flang-root": ""}).status == 0


def test_a_folder_leaves_out_hidden_files_and_linked_directories(check, flang):
    write_files({"d/b/x": "", "d/b.txt": "", "d/.hidden": b"\xff", "d/__pycache__/c": b"\xff"})
    os.symlink(".", "d/again")
    os.mkfifo("d/pipe")
    assert check({"a.flang": embedding("folder", "d")}).status == 0
    typed = run_both(flang, "dump", "a.flang", "--stage", "typed").out
    assert 0 < typed.index('"b.txt"') < typed.index('"b/x"')
    assert "again" not in typed
    Path("d/b/x").write_bytes(b"\xff")
    reply = check({"a.flang": embedding("folder", "d")})
    assert reply.messages == ['cannot embed "d/b/x": it is not UTF-8 text']
