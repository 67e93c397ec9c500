"""Make a .tar.gz or a .zip whose bytes depend only on its files' names and contents, and one time.

A file is executable if it is in a directory called `bin`.
"""

import gzip
import io
import stat
import tarfile
import zipfile
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import PurePosixPath

FILE_MODE, PROGRAM_MODE, DIRECTORY_MODE = 0o644, 0o755, 0o755
# A .zip holds the times from 1980 to 2107.
FIRST_ZIP_TIME, LAST_ZIP_TIME = 315_532_800, 4_354_819_198
ZIP_MADE_ON_UNIX = 3


def file_mode(path: PurePosixPath) -> int:
    return PROGRAM_MODE if path.parent.name == "bin" else FILE_MODE


def make_archive(files: Mapping[PurePosixPath, bytes], time: int) -> bytes:
    directories = {parent for path in files for parent in path.parents if parent.name}
    packed = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as compressed,
        tarfile.open(fileobj=compressed, mode="w", format=tarfile.PAX_FORMAT) as archive,
    ):
        for path in sorted([*directories, *files]):
            member = tarfile.TarInfo(str(path))
            member.mtime = time
            if path in files:
                member.mode, member.size = file_mode(path), len(files[path])
                archive.addfile(member, io.BytesIO(files[path]))
            else:
                member.mode, member.type = DIRECTORY_MODE, tarfile.DIRTYPE
                archive.addfile(member)
    return packed.getvalue()


def make_zip(files: Mapping[PurePosixPath, bytes], time: int) -> bytes:
    moment = datetime.fromtimestamp(min(max(time, FIRST_ZIP_TIME), LAST_ZIP_TIME), UTC)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(files):
            member = zipfile.ZipInfo(str(path), moment.timetuple()[:6])
            member.create_system = ZIP_MADE_ON_UNIX
            member.external_attr = (stat.S_IFREG | file_mode(path)) << 16
            archive.writestr(member, files[path], zipfile.ZIP_DEFLATED, compresslevel=9)
    return packed.getvalue()
