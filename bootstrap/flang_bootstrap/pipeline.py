"""The whole bootstrap, step by step: from the sources to `build/flang` and `dist/`.

A step whose stamp holds is left out. `build/flang` and `dist/` are written only after the fixed
point has held, and a run that fails takes the old ones away.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from flang.root import data_root, version
from flang_bootstrap.c_compiler import host_compiler
from flang_bootstrap.fixed_point import reach_fixed_point
from flang_bootstrap.stages import (
    EMIT_COMPILER,
    Stage,
    digest_package,
    digest_sources,
    require_same_sources,
)
from flang_bootstrap.stamps import Stamp, digest, digest_files, refresh, remove
from flang_bootstrap.steps import BootstrapError
from flang_release.manifest import Build, Provenance, is_whole, remove_release, start_release
from flang_release.package import FORMULA, Settings, tarball_name, write_release
from flang_release.tarball import tarball_files


def bootstrap(directory: Path, settings: Settings) -> bool:
    """Says whether anything had to be done. The caller holds the lock."""
    build, dist = directory / "build", directory / "dist"
    sources, last = digest_sources(), Stage(build, 2)
    try:
        with host_compiler(build / "cache") as cc:
            done = reach_fixed_point(build, sources, cc)
        provenance = describe_build(build, sources, cc.description)
        return any([done, keep_compiler(last), package(dist, last, provenance, settings)])
    except BootstrapError:
        remove_release(dist)
        remove(build / "flang")
        raise


def describe_build(build: Path, sources: str, cc: Build) -> Provenance:
    stages = [Stage(build, number) for number in range(3)]
    made = sorted([*(stage.c for stage in stages), *(stage.executable for stage in stages[1:])])
    digests = {path.relative_to(build).as_posix(): digest(path) for path in made}
    return Provenance(version(), sources, cc, digests)


def keep_compiler(last: Stage) -> bool:
    """`make quick` starts from this compiler and its objects: see `keep` in seed.sh."""
    compiler, quick, draft = (last.build / name for name in ("flang", "quick", "quick.new"))

    def keep() -> None:
        remove(draft)
        (draft / "objects").mkdir(parents=True)
        for path in [*last.c.glob("*.[ch]"), *last.objects.glob("*.o")]:
            shutil.copy(path, draft / "objects")
        (draft / "objects/settings").touch()
        shutil.copy(last.executable, draft / "seed")
        Path(shutil.copy(last.executable, draft)).replace(compiler)
        remove(quick)
        draft.replace(quick)

    inputs = [digest(last.executable), digest(last.c)]
    stamp = Stamp(last.build / "flang.stamp", inputs, [compiler, quick / "seed"])
    return refresh(f"keep {last.compiler_name} as build/flang", stamp, keep)


def package(dist: Path, last: Stage, provenance: Provenance, settings: Settings) -> bool:
    def write() -> None:
        start_release(dist, provenance)
        write_release(dist, last.c, EMIT_COMPILER, settings)
        require_same_sources(provenance.sources)

    packed = {str(path): data for path, data in tarball_files(last.c, EMIT_COMPILER).items()}
    makers = [digest_package("flang_release"), digest(data_root() / "packaging")]
    inputs = [digest_files(packed), *makers, settings, dist]
    stamp = Stamp(last.build / "dist.stamp", inputs, [dist / tarball_name(), dist / FORMULA])
    # The manifest is not among the outputs, because `make release` adds to it.
    if not is_whole(dist, provenance):
        remove(stamp.file)
    return refresh("package the release", stamp, write)


@contextmanager
def locked(build: Path) -> Iterator[None]:
    """The system drops the lock when this process ends, however it ends.

    A shell cannot take such a lock, so seed.sh and this leave their process numbers for each other.
    """
    build.mkdir(exist_ok=True)
    busy = BootstrapError(f"another bootstrap is using {build}. Let it end first.")
    descriptor = os.open(build, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise busy from None
        with suppress(OSError, ValueError):
            os.kill(int((build / "seed.pid").read_text()), 0)
            raise busy
        (build / "bootstrap.pid").write_text(f"{os.getpid()}\n")
        try:
            yield
        finally:
            remove(build / "bootstrap.pid")
    finally:
        os.close(descriptor)
