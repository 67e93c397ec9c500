"""Write the files of a release: the tarball and the Homebrew formula."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from flang.root import version
from flang_release.archive import make_archive
from flang_release.formula import formula_text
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
    homepage: str | None = None


def read_url(environment: Mapping[str, str], name: str, what: str) -> str | None:
    url = environment.get(name) or None
    if url is not None and not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*://[!-~]+", url):
        raise SettingError(
            f"{name} is {url!r}. Give {what} whole URL, with its scheme, and with"
            " spaces and letters beyond ASCII percent-encoded."
        )
    return url


def read_settings(environment: Mapping[str, str]) -> Settings:
    url = read_url(environment, "RELEASE_URL", "the tarball's")
    homepage = read_url(environment, "RELEASE_HOMEPAGE", "the home page's")
    time = environment.get("SOURCE_DATE_EPOCH") or str(DEFAULT_TIME)
    if not re.fullmatch(r"[0-9]{1,11}", time):
        raise SettingError(
            f"SOURCE_DATE_EPOCH is {time!r}. Give a whole number of seconds since 1970."
        )
    return Settings(url, int(time), homepage)


def tarball_name() -> str:
    return f"flang-{version()}-c.tar.gz"


def write_release(dist: Path, c: Path, emit_words: Sequence[str], settings: Settings) -> None:
    """It adds to the manifest that `start_release` wrote."""
    archive = make_archive(tarball_files(c, emit_words), settings.time)
    url = settings.url or (dist / tarball_name()).as_uri()
    formula = formula_text(url, sha256(archive).hexdigest(), settings.homepage)
    add_to_release(dist, {tarball_name(): archive, FORMULA: formula.encode()})
