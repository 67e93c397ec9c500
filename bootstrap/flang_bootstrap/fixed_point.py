"""The chain of stages, and the check that each prints the C that it was built from."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from flang_bootstrap.c_compiler import CCompiler, warm_up
from flang_bootstrap.differences import describe_files, differing_names, read_files
from flang_bootstrap.stages import Stage, refresh_c, refresh_compiler
from flang_bootstrap.stamps import Stamp, digest, refresh
from flang_bootstrap.steps import BootstrapError

DUMPS_ADVICE = "`make compare` finds the stage of the compilers where that begins."


def reach_fixed_point(build: Path, sources: str, cc: CCompiler) -> bool:
    """`sources` is the digest of the sources. Says whether anything had to be done."""
    stages = [Stage(build, number) for number in range(3)]
    with ThreadPoolExecutor() as pool:
        # The reference uses one core, which leaves another free.
        warming = pool.submit(warm_up, cc)
        done = [refresh_c(stages[0], sources)]
        warming.result()
    done += [reproduce(stages[number], stages[number + 1], sources, cc) for number in range(2)]
    if digest(stages[1].executable) != digest(stages[2].executable):
        raise BootstrapError(
            f"{stages[1].executable} and {stages[2].executable} differ, although"
            f" {cc.name} built them from the same C."
        )
    return any(done)


def reproduce(earlier: Stage, stage: Stage, sources: str, cc: CCompiler) -> bool:
    done = [refresh_compiler(stage, earlier, cc), refresh_c(stage, sources)]
    compared = Stamp(stage.directory / "compared.stamp", [digest(earlier.c), digest(stage.c)], [])
    title = f"compare {stage.c_name} with {earlier.c_name}"
    return any([*done, refresh(title, compared, partial(check_fixed_point, earlier, stage))])


def check_fixed_point(earlier: Stage, later: Stage) -> None:
    ours, theirs = read_files(earlier.c), read_files(later.c)
    if names := differing_names(ours, theirs):
        place = f"with {later.variant}" if later.variant else f"at stage {later.number}"
        report = [
            f"no fixed point {place}: {later.c_name}, printed by {later.compiler_name},"
            f" differs from {earlier.c_name}, printed by {earlier.compiler_name},"
            f" in {len(names)} of {len(ours | theirs)} files.",
            *describe_files(names, ours, theirs, (earlier.c_name, later.c_name)),
            f"To see it all, compare {earlier.c} with {later.c}.",
        ]
        if later.number == 1 and not later.variant:
            report[-1] += " " + DUMPS_ADVICE
        raise BootstrapError("\n".join(report))
