"""The command `flang-bootstrap`, which `make bootstrap` runs."""

import argparse
import io
import os
import signal
import sys
import time
from pathlib import Path

from flang_bootstrap.pipeline import bootstrap
from flang_bootstrap.steps import BootstrapError
from flang_release.package import SettingError, read_settings

DESCRIPTION = """\
Build the flang compiler from its own source, check that it prints the same C
as the reference does, and package that C. Writes build/ and dist/ under the
current directory."""
VARIABLES = """\
environment:
  RELEASE_URL        the tarball's URL, for the formula (default: the local file)
  SOURCE_DATE_EPOCH  the time of the files in the tarball (default: 2000-01-01)"""


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    argparse.ArgumentParser(
        prog="flang-bootstrap",
        description=DESCRIPTION,
        epilog=VARIABLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    ).parse_args()
    start, directory = time.perf_counter(), Path.cwd()
    try:
        made = bootstrap(directory, read_settings(os.environ))
    except (BootstrapError, SettingError, OSError) as error:
        sys.exit(f"flang-bootstrap: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    print(f"\nC₀ = C₁ = C₂, in {time.perf_counter() - start:.1f} s")
    for path in made:
        print(f"  {path.relative_to(directory)}")
