"""Make a .tar.gz whose bytes depend only on the names and contents of its files, and one time."""

import gzip
import io
import tarfile
from collections.abc import Mapping
from pathlib import PurePosixPath

FILE_MODE, DIRECTORY_MODE = 0o644, 0o755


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
                member.mode, member.size = FILE_MODE, len(files[path])
                archive.addfile(member, io.BytesIO(files[path]))
            else:
                member.mode, member.type = DIRECTORY_MODE, tarfile.DIRTYPE
                archive.addfile(member)
    return packed.getvalue()
