"""Put the compiler and its manual into a prefix, as the tarball's `make install` does."""

import os
from pathlib import Path

from flang_release.tarball import installed_files


def install(compiler: Path, prefix: Path) -> list[Path]:
    files = installed_files(compiler.read_bytes())
    mask = os.umask(0o022)
    try:
        for name, content in files.items():
            path = prefix / name
            path.parent.mkdir(parents=True, exist_ok=True)
            # It is renamed into place, which works even while the old compiler runs.
            draft = path.with_name(f".{path.name}.new")
            draft.write_bytes(content)
            draft.chmod(0o755 if name.parts[0] == "bin" else 0o644)
            draft.replace(path)
    finally:
        os.umask(mask)
    return [prefix / name for name in files]


def uninstall(prefix: Path) -> list[Path]:
    present = [prefix / name for name in installed_files(b"") if (prefix / name).exists()]
    for path in present:
        path.unlink()
    return present
