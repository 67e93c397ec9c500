"""The command `flang-bootstrap`, which `make bootstrap` and its neighbours run."""

import argparse
import io
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

from flang.root import data_root
from flang_bootstrap.c_compiler import host_compiler
from flang_bootstrap.diverse import COMPILERS, compile_diversely, system_compiler
from flang_bootstrap.install import install, uninstall
from flang_bootstrap.pipeline import bootstrap, locked
from flang_bootstrap.platforms import named_platforms
from flang_bootstrap.prebuilt import add_prebuilt, describe_run
from flang_bootstrap.stages import Stage, digest_sources, refresh_c, refresh_compiler
from flang_bootstrap.steps import BootstrapError
from flang_bootstrap.verify import read_tarball, verify_release
from flang_release.package import SettingError, Settings, read_settings

DESCRIPTION = """\
Build the flang compiler from its own source, check that it prints the same C
as the reference does, and package that C. Writes build/ and dist/ under the
current directory, and does again only what a change calls for."""
VARIABLES = """\
environment:
  RELEASE_URL        the tarball's URL, for the formula (default: the local file)
  RELEASE_HOMEPAGE   the project's home page, for the formula (default: none)
  SOURCE_DATE_EPOCH  the time of the files in the tarball (default: 2000-01-01)"""

Command = Callable[[argparse.Namespace, Path, Settings], None]


def show_bootstrap(directory: Path, settings: Settings) -> None:
    start = time.perf_counter()
    if not bootstrap(directory, settings):
        print("C₀ = C₁ = C₂, and nothing has changed")
        return
    print(f"\nC₀ = C₁ = C₂, in {time.perf_counter() - start:.1f} s")
    for path in directory / "build/flang", *sorted((directory / "dist").iterdir()):
        print(f"  {path.relative_to(directory)}")


def bootstrap_command(_: argparse.Namespace, directory: Path, settings: Settings) -> None:
    with locked(directory / "build"):
        show_bootstrap(directory, settings)


def diverse_command(given: argparse.Namespace, directory: Path, settings: Settings) -> None:
    compilers = [system_compiler(name) for name in given.compilers or COMPILERS]
    with locked(directory / "build"):
        show_bootstrap(directory, settings)
        compile_diversely(directory / "build", compilers)
    print(f"The builds by zig cc, {', '.join(cc.name for cc in compilers)} all print C₀")


def release_command(given: argparse.Namespace, directory: Path, settings: Settings) -> None:
    platforms = named_platforms(given.platforms)
    with locked(directory / "build"):
        bootstrap(directory, settings)
        stages = add_prebuilt(directory, settings, platforms)
    print("\nThe release is in dist/.", *map(describe_run, stages), sep="\n  ")
    if settings.url is None:
        print("The formula names a local file. To publish it, set RELEASE_URL and run this again.")


def verify_command(given: argparse.Namespace, directory: Path, _: Settings) -> None:
    tarball = read_tarball(given.tarball)
    with locked(directory / "build"):
        print(verify_release(directory / "build", tarball))


def compare_command(given: argparse.Namespace, directory: Path, _: Settings) -> None:
    # It brings in the whole reference, which the other commands start without.
    from flang_bootstrap.dumps import compare_compilers

    path, flags, native = given.file, given.flags, given.native
    if not path:
        path = os.path.relpath(data_root() / "self/main.flang")
        flags = ["--max-steps", "0", "--max-depth", "0"]
        os.environ.pop("FLANG_MODULE_DIR", None)
    if not os.path.isfile(path):
        raise BootstrapError(f"there is no file {path}")
    if native is None:
        reference, first = Stage(directory / "build", 0), Stage(directory / "build", 1)
        with locked(first.build), host_compiler(first.build / "cache") as cc:
            refresh_c(reference, digest_sources())
            refresh_compiler(first, reference, cc)
        native = first.executable
    print(compare_compilers(native.absolute(), path, flags))


def install_place(given: argparse.Namespace) -> Path:
    prefix = Path(given.prefix).expanduser().absolute()
    return Path(given.destdir, *prefix.parts[1:]).expanduser() if given.destdir else prefix


def install_command(given: argparse.Namespace, directory: Path, settings: Settings) -> None:
    with locked(directory / "build"):
        show_bootstrap(directory, settings)
        for path in install(directory / "build/flang", install_place(given)):
            print(f"installed {path}")


def uninstall_command(given: argparse.Namespace, _directory: Path, _: Settings) -> None:
    place = install_place(given)
    print("\n".join(f"removed {path}" for path in uninstall(place)) or f"flang is not in {place}")


def argument_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="flang-bootstrap",
        description=DESCRIPTION,
        epilog=VARIABLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(command=bootstrap_command)
    commands = parser.add_subparsers(title="other commands", metavar="COMMAND")

    def add(name: str, command: Command, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(command=command)
        return added

    for each in (
        add("install", install_command, "bootstrap, then install into a prefix"),
        add("uninstall", uninstall_command, "remove what install put there"),
    ):
        prefix, destdir = os.environ.get("PREFIX") or "/usr/local", os.environ.get("DESTDIR")
        each.add_argument("--prefix", default=prefix, help="default: $PREFIX, or /usr/local")
        each.add_argument("--destdir", default=destdir, help="a root to stage it under ($DESTDIR)")
    each = add("diverse", diverse_command, "bootstrap, then build with other C compilers as well")
    each.add_argument("compilers", nargs="*", metavar="CC", help="default: " + " ".join(COMPILERS))
    each = add("release", release_command, "bootstrap, then add prebuilt binaries and a tap")
    each.add_argument("platforms", nargs="*", metavar="PLATFORM", help="default: all")
    each = add("verify-release", verify_command, "check a tarball against these sources")
    each.add_argument("tarball", type=Path, metavar="TARBALL")
    each = add("compare", compare_command, "find where the two compilers first differ on a file")
    each.add_argument("--native", type=Path, metavar="FLANG", help="default: flang₁, built anew")
    each.add_argument("file", nargs="?", metavar="FILE", help="default: the compiler itself")
    each.add_argument("flags", nargs=argparse.REMAINDER, help="for both compilers")
    return parser


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    given = argument_parser().parse_args()
    try:
        given.command(given, Path.cwd(), read_settings(os.environ))
    except (BootstrapError, SettingError) as error:
        sys.exit(f"flang-bootstrap: {error}")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"flang-bootstrap: {cause}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
