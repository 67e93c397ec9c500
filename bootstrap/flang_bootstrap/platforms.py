"""The systems that a release has binaries for, and how this machine can run each of them."""

import platform
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from flang_bootstrap.steps import BootstrapError


@dataclass(frozen=True, slots=True)
class Platform:
    """`target` is Zig's name for it, and `oldest_cpu` QEMU's for a processor it must run on."""

    system: str
    machine: str
    target: str
    oldest_cpu: str = ""

    @property
    def name(self) -> str:
        return f"{self.system}-{self.machine}"

    @property
    def executable(self) -> str:
        return "flang.exe" if self.system == "windows" else "flang"


# A binary that is linked with musl is static.
PLATFORMS = (
    Platform("linux", "x86_64", "x86_64-linux-musl", "Opteron_G1"),
    Platform("linux", "aarch64", "aarch64-linux-musl", "cortex-a53"),
    Platform("linux", "riscv64", "riscv64-linux-musl", "sifive-u54"),
    Platform("macos", "x86_64", "x86_64-macos.11.0"),
    Platform("macos", "aarch64", "aarch64-macos.11.0"),
    Platform("windows", "x86_64", "x86_64-windows-gnu"),
)


def named_platforms(names: list[str]) -> list[Platform]:
    """With no names, all of them."""
    known = [each.name for each in PLATFORMS]
    for name in names:
        if name not in known:
            raise BootstrapError(
                f"there is no platform {name}. The platforms are {', '.join(known)}."
            )
    return [each for each in PLATFORMS if each.name in names or not names]


@dataclass(frozen=True, slots=True)
class Runner:
    """`words` go before the name of a program."""

    manner: str
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Lacking:
    need: str


def find_runner(wanted: Platform, scratch: Path) -> Runner | Lacking:
    """An emulator is better even than this machine, whose processor may be new."""
    system = sys.platform.replace("darwin", "macos")
    is_same_machine = platform.machine().replace("arm64", "aarch64") == wanted.machine
    qemu = f"qemu-{wanted.machine}"
    if wanted.system == "linux" and shutil.which(qemu):
        words = (qemu, "-cpu", wanted.oldest_cpu)
        return Runner(f"under {' '.join(words)}", words)
    if wanted.system == system and is_same_machine:
        return Runner("on this machine", ())
    if wanted.system == "windows" and is_same_machine and shutil.which("wine"):
        return Runner("under Wine", under_wine(scratch / "wine"))
    needs = {"linux": f"{qemu}, from qemu-user", "windows": "wine, on x86-64"}
    return Lacking(needs.get(wanted.system, f"a Mac on {wanted.machine}"))


def under_wine(prefix: Path) -> tuple[str, ...]:
    """Wine reads file names by the locale. It is kept from downloads, and from the user's menus."""
    left_out = "WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="
    return ("env", f"WINEPREFIX={prefix}", "LC_ALL=C.UTF-8", "WINEDEBUG=-all", left_out, "wine")
