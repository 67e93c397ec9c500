"""Write the files of a release: the tarball and the Homebrew formula."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from flang.messages import fill_holes
from flang.root import data_text, version
from flang_release.archive import make_archive
from flang_release.manifest import add_to_release
from flang_release.tarball import tarball_files

# 2000-01-01. Any fixed time would do, but tar warns about 0.
DEFAULT_TIME = 946_684_800
FORMULA = "flang.rb"


class SettingError(Exception):
    """An environment variable has a value that cannot be used."""


@dataclass(frozen=True, slots=True)
class Settings:
    """`url` is where the tarball will be published, and `time` is that of the files in it."""

    url: str | None
    time: int


def read_settings(environment: Mapping[str, str]) -> Settings:
    url = environment.get("RELEASE_URL") or None
    if url is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*://[!-~]+", url):
        raise SettingError(
            f"RELEASE_URL is {url!r}. Give the tarball's whole URL, with its scheme, and with"
            " spaces and letters beyond ASCII percent-encoded."
        )
    time = environment.get("SOURCE_DATE_EPOCH") or str(DEFAULT_TIME)
    if not re.fullmatch(r"[0-9]{1,11}", time):
        raise SettingError(
            f"SOURCE_DATE_EPOCH is {time!r}. Give a whole number of seconds since 1970."
        )
    return Settings(url, int(time))


def tarball_name() -> str:
    return f"flang-{version()}-c.tar.gz"


def write_release(dist: Path, c: Path, emit_words: Sequence[str], settings: Settings) -> None:
    """It adds to the manifest that `start_release` wrote."""
    archive = make_archive(tarball_files(c, emit_words), settings.time)
    url = settings.url or (dist / tarball_name()).as_uri()
    formula = formula_text(url, sha256(archive).hexdigest())
    add_to_release(dist, {tarball_name(): archive, FORMULA: formula.encode()})


def formula_text(url: str, checksum: str) -> str:
    in_ruby_string = re.sub(r'["\\#]', r"\\\g<0>", url)
    return fill_holes(data_text("packaging/homebrew/flang.rb.in"), [in_ruby_string, checksum])
