"""The whole bootstrap, step by step: from the sources to `build/flang` and `dist/`.

A run first removes all that an earlier one left, caches included, so nothing stale or half-written
is ever trusted. `build/flang` and `dist/` appear only after the fixed point has held.
"""

import fcntl
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from flang_bootstrap.c_compiler import warm_up
from flang_bootstrap.fixed_point import check_fixed_point
from flang_bootstrap.stages import EMIT_COMPILER, Stage, build_compiler, print_c
from flang_bootstrap.steps import BootstrapError, step
from flang_release.package import Settings, remove_release, write_release


def bootstrap(directory: Path, settings: Settings) -> list[Path]:
    """Gives the files that it made for the user."""
    build, dist = directory / "build", directory / "dist"
    stages = [Stage(build, number) for number in range(3)]
    compiler, cache = build / "flang", build / "cache"
    with locked(build):
        remove_release(dist)
        compiler.unlink(missing_ok=True)
        for leftover in [cache, *(stage.directory for stage in stages)]:
            if leftover.exists():
                shutil.rmtree(leftover)
        reach_fixed_point(stages, cache)
        with step("package the release"):
            copy = shutil.copy(stages[-1].executable, cache / compiler.name)
            Path(copy).replace(compiler)
            return [compiler, *write_release(dist, stages[-1].c, EMIT_COMPILER, settings)]


def reach_fixed_point(stages: list[Stage], cache: Path) -> None:
    first = stages[0]
    with step(f"{first.compiler_name} prints {first.c_name}"), ThreadPoolExecutor() as pool:
        # The reference uses one core, which leaves another free.
        warming = pool.submit(warm_up, cache)
        print_c(first)
        warming.result()
    for earlier, stage in pairwise(stages):
        with step(f"zig cc builds {stage.compiler_name} from {earlier.c_name}"):
            build_compiler(stage, earlier, cache)
        with step(f"{stage.compiler_name} prints {stage.c_name}"):
            print_c(stage)
        with step(f"compare {stage.c_name} with {earlier.c_name}"):
            check_fixed_point(earlier, stage)


@contextmanager
def locked(build: Path) -> Iterator[None]:
    """The system drops the lock when this process ends, however it ends."""
    build.mkdir(exist_ok=True)
    with (build / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BootstrapError(f"another bootstrap is using {build}. Let it end first.") from None
        yield
