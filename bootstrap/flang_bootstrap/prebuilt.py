"""`make release`: build the fixed point's C for each platform, and add the archives to `dist/`.

A binary is one more stage. If this machine can run it, it must print the C that it was built from.
Whether it could is told to the user and kept out of `dist/`, which is the same on every machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from flang.messages import fill_holes
from flang.root import data_root, data_text, version
from flang_bootstrap.c_compiler import FLAGS, zig_compiler
from flang_bootstrap.fixed_point import reproduce
from flang_bootstrap.platforms import Lacking, Platform, Runner, find_runner
from flang_bootstrap.stages import Stage, digest_sources, refresh_compiler
from flang_bootstrap.steps import step
from flang_release.archive import make_archive, make_zip
from flang_release.formula import tap_files
from flang_release.manifest import add_to_release
from flang_release.package import FORMULA, Settings
from flang_release.tarball import installed_files

# The C library that is linked in, and its licence among Zig's files.
LINKED_LIBRARIES = {"linux": ("musl", "COPYRIGHT"), "windows": ("mingw", "COPYING")}


@dataclass(frozen=True, slots=True)
class Prebuilt(Stage):
    platform: Platform = field(kw_only=True)
    runner: Runner | Lacking = field(kw_only=True)

    @property
    def directory(self) -> Path:
        return self.build / "release" / self.variant

    @property
    def executable(self) -> Path:
        return self.directory / self.platform.executable

    @property
    def command(self) -> list[str | Path]:
        assert isinstance(self.runner, Runner)
        return [*self.runner.words, self.executable]

    @property
    def c_name(self) -> str:
        return "its C"

    @property
    def compiler_name(self) -> str:
        return self.variant


def add_prebuilt(
    directory: Path, settings: Settings, platforms: Sequence[Platform]
) -> list[Prebuilt]:
    """The bootstrap has been done, and the caller holds the lock."""
    build, dist = directory / "build", directory / "dist"
    last, sources = Stage(build, 2), digest_sources()
    stages, archives, builds = [], {}, {}
    for platform in platforms:
        # Wine's files are large and link to the root of the disk, so they stay out of build/.
        with TemporaryDirectory(prefix="flang-", ignore_cleanup_errors=True) as scratch:
            runner = find_runner(platform, Path(scratch))
            stage = Prebuilt(build, 3, platform.name, platform=platform, runner=runner)
            with zig_compiler(platform.target, FLAGS, build / "cache") as cc:
                refresh_compiler(stage, last, cc)
            if isinstance(runner, Runner):
                reproduce(last, stage, sources, cc)
        name, archive = pack(platform, stage.executable.read_bytes(), settings.time)
        archives[name], builds[name] = archive, cc.description
        stages.append(stage)
    with step("package the binaries and the tap"):
        add_to_release(dist, archives | tap_files((dist / FORMULA).read_bytes()), builds)
    return stages


def pack(platform: Platform, binary: bytes, time: int) -> tuple[str, bytes]:
    """The name and the bytes of an archive. It unpacks to a directory laid out like a prefix."""
    readme = data_text("release/tarball/binary-README.md.in")
    papers = {
        "README.md": fill_holes(readme, [version(), platform.name]).encode(),
        "LICENSE": (data_root() / "LICENSE").read_bytes(),
    }
    if platform.system in LINKED_LIBRARIES:
        library, licence = LINKED_LIBRARIES[platform.system]
        papers[f"LICENSE.{library}"] = (
            files("ziglang").joinpath("lib", "libc", library, licence).read_bytes()
        )
    top = f"flang-{version()}-{platform.name}"
    held = installed_files(binary, platform.executable)
    held |= {PurePosixPath(name): content for name, content in papers.items()}
    members = {top / path: content for path, content in held.items()}
    if platform.system == "windows":
        return f"{top}.zip", make_zip(members, time)
    return f"{top}.tar.gz", make_archive(members, time)


def describe_run(stage: Prebuilt) -> str:
    match stage.runner:
        case Runner(manner=manner):
            return f"{stage.variant:<16}reached the fixed point {manner}"
        case Lacking(need=need):
            return f"{stage.variant:<16}NOT RUN, only built: to run it takes {need}"
