"""The formula's own `install` and `test`, under Ruby, against the real tarball.

Homebrew itself is not run. support/homebrew.rb stands in for it, and SHIM for its compiler's shim.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from flang.root import data_root, version
from flang_bootstrap.differences import read_files
from flang_release.formula import formula_text, tap_files
from flang_release.package import SettingError, read_settings
from flang_release.tarball import tarball_files
from support.checkouts import TARBALL, succeed
from support.tools import require_tool

STAND_IN = Path(__file__).parent / "support/homebrew.rb"
# Like Homebrew's, it drops the flags for optimising, debugging and warnings, and gives its own.
SHIM = """#!/bin/sh
echo "$@" >> "$0.log"
for word; do
  shift
  case $word in -Wl,*) set -- "$@" "$word" ;; -O* | -W* | -g*) ;; *) set -- "$@" "$word" ;; esac
done
exec "{}" -pipe -w -Os "$@"
"""


def brew(formula, directory, action):
    variables = {
        "PATH": f"{directory}/shims:{os.environ['PATH']}",
        "CC": "clang",
        "MAKEFLAGS": "-j2",
        "LC_ALL": "C.UTF-8",
    }
    words = [require_tool("ruby"), STAND_IN, formula, directory, action]
    return subprocess.run(words, env=variables, capture_output=True, text=True)


def components(directory, *words):
    (directory / "flang.rb").write_text(formula_text(*words))
    return json.loads(succeed(brew(directory / "flang.rb", directory, "components")))


@pytest.fixture(scope="module")
def installed(bootstrapped, tmp_path_factory):
    directory = tmp_path_factory.mktemp("homebrew")
    (directory / "shims").mkdir()
    (directory / "shims/clang").write_text(SHIM.format(require_tool("clang")))
    (directory / "shims/clang").chmod(0o755)
    succeed(brew(bootstrapped / "dist/flang.rb", directory, "install"))
    return directory


@pytest.mark.slow
def test_the_components_are_as_the_cookbook_wants(tmp_path):
    found = components(tmp_path, f"https://example.org/{TARBALL}", "0" * 64, "https://example.org")
    assert list(found) == ["desc", "homepage", "url", "sha256", "license"]
    desc = found["desc"]
    assert len(desc) <= 80 and desc[0].isupper() and not desc.endswith(".")
    assert desc.split()[0].lower() not in {"a", "an", "the", "flang"}
    assert max(map(len, (tmp_path / "flang.rb").read_text().splitlines())) <= 118
    found = components(tmp_path, "https://example.org/latest.tar.gz", "0" * 64)
    assert (list(found)[1:4], found["version"]) == (["url", "version", "sha256"], version())


@pytest.mark.slow
def test_a_url_stays_text(tmp_path):
    url = 'https://example.org/"#{exit(3)}\\#$0#@a#b{1}'
    found = components(tmp_path, url, "0" * 64, url)
    assert (found["url"], found["homepage"]) == (url, url)


def test_the_home_page_comes_from_the_environment():
    assert read_settings({"RELEASE_HOMEPAGE": "https://a.example"}).homepage == "https://a.example"
    with pytest.raises(SettingError, match=r"RELEASE_HOMEPAGE is 'a\.example'"):
        read_settings({"RELEASE_HOMEPAGE": "a.example"})


@pytest.mark.slow
def test_it_builds_through_the_shim_and_installs_where_homebrew_looks(installed):
    keg = read_files(installed / "Cellar/flang" / version())
    assert sorted(keg) == [
        "bin/flang",
        "etc/bash_completion.d/flang",
        "share/fish/vendor_completions.d/flang.fish",
        "share/man/man1/flang.1",
        "share/zsh/site-functions/_flang",
    ]
    unpacked = installed / f"flang-{version()}"
    calls = (installed / "shims/clang.log").read_text().splitlines()
    assert len(calls) > len(list(unpacked.glob("c/*.c")))
    assert not [name for name, content in keg.items() if bytes(installed) in content]
    verified = subprocess.run(["make", "verify"], cwd=unpacked, capture_output=True, text=True)
    assert "\nverified: " in succeed(verified)


@pytest.mark.slow
def test_its_test_passes(installed, bootstrapped):
    succeed(brew(bootstrapped / "dist/flang.rb", installed, "test"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ('[ "$1" = run ] && echo 41 && exit', '"41" is not 42'),
        ('[ "$2" = mistyped.flang ] && exit', "0 is not 1"),
        ('[ "$1" = emit ] && exit', "there is no"),
    ],
)
def test_its_test_fails_for_a_broken_compiler(installed, bootstrapped, tmp_path, fault, complaint):
    keg = Path("Cellar/flang", version())
    broken = shutil.copytree(installed / keg, tmp_path / keg) / "bin/flang"
    broken.write_text(f'#!/bin/sh\n{fault}\nexec "{installed / keg}/bin/flang" "$@"\n')
    done = brew(bootstrapped / "dist/flang.rb", tmp_path, "test")
    assert (done.returncode, complaint in done.stderr) == (1, True), done.stderr


def test_the_name_is_kept_apart_from_the_other_flangs(tmp_path):
    tap = tap_files(b"the formula")
    assert tap["homebrew-flang/Formula/flang.rb"] == b"the formula"
    assert b"brew install OWNER/flang/flang\n" in tap["homebrew-flang/README.md"]
    packed = {path.parts[1:]: content for path, content in tarball_files(tmp_path, []).items()}
    readme = (data_root() / "README.md").read_bytes()
    papers = [packed["README.md",], packed["share", "man", "man1", "flang.1"], readme]
    for paper in *papers, tap["homebrew-flang/README.md"]:
        assert b"Fortran" in paper
    assert b"PyPI" in readme
    assert '\nname = "flang-toolchain"\n' in (data_root() / "pyproject.toml").read_text()
