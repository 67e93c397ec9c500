"""Write the files of a release: the tarball, the Homebrew formula and the checksum."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from flang.messages import fill_holes
from flang.root import data_text, version
from flang_release.archive import make_archive
from flang_release.tarball import tarball_files

# 2000-01-01. Any fixed time would do, but tar warns about 0.
DEFAULT_TIME = 946_684_800
TARBALL, FORMULA, CHECKSUMS = "flang-{}-c.tar.gz", "flang.rb", "SHA256SUMS"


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


def remove_release(dist: Path) -> None:
    for pattern in CHECKSUMS, FORMULA, TARBALL.format("*"):
        for path in dist.glob(pattern):
            path.unlink()


def write_release(dist: Path, c: Path, emit_words: Sequence[str], settings: Settings) -> list[Path]:
    tarball = dist / TARBALL.format(version())
    archive = make_archive(tarball_files(c, emit_words), settings.time)
    checksum = sha256(archive).hexdigest()
    files = {
        tarball: archive,
        dist / FORMULA: formula_text(settings.url or tarball.as_uri(), checksum).encode(),
        dist / CHECKSUMS: f"{checksum}  {tarball.name}\n".encode(),
    }
    dist.mkdir(exist_ok=True)
    for path, content in files.items():
        # Renamed when whole, so that an interrupted run leaves no file that looks finished.
        unfinished = dist / ".unfinished"
        unfinished.write_bytes(content)
        unfinished.replace(path)
    return list(files)


def formula_text(url: str, checksum: str) -> str:
    in_ruby_string = re.sub(r'["\\#]', r"\\\g<0>", url)
    return fill_holes(data_text("packaging/homebrew/flang.rb.in"), [in_ruby_string, checksum])
