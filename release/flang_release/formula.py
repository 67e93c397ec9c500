"""The Homebrew formula, and the tap that it is published in."""

import re

from flang.messages import fill_holes
from flang.root import data_text, version

TAP = "homebrew-flang"


def formula_text(url: str, checksum: str, homepage: str | None = None) -> str:
    """The components are in the order of the Formula Cookbook."""
    # Homebrew reads the version from the file's name, and its audit refuses one that is repeated.
    is_version_known = url.rsplit("/", 1)[-1].startswith(f"flang-{version()}-")
    components = {
        "homepage": homepage,
        "url": url,
        "version": None if is_version_known else version(),
        "sha256": checksum,
    }
    lines = [f"  {name} {ruby_string(text)}" for name, text in components.items() if text]
    return fill_holes(data_text("packaging/homebrew/flang.rb.in"), ["\n".join(lines)])


def ruby_string(text: str) -> str:
    return '"' + re.sub(r'["\\]|#(?=[{$@])', r"\\\g<0>", text) + '"'


def tap_files(formula: bytes) -> dict[str, bytes]:
    readme = fill_holes(data_text("packaging/homebrew/README.md.in"), [version()])
    return {f"{TAP}/Formula/flang.rb": formula, f"{TAP}/README.md": readme.encode()}
