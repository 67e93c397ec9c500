"""Take a checked program through the lowering stages to the files of a target."""

from contextlib import nullcontext

from flang.check.linked import TextFile
from flang.check.stages import Timer
from flang.check.typed import Program
from flang.emit.c.files import print_files
from flang.emit.c.printer import c_templates, start_printer
from flang.emit.options import EmitOptions, is_counting
from flang.lower.counts import own_routines
from flang.lower.dump import dump_routines, dump_special
from flang.lower.layout import lay_out
from flang.lower.routines import Lowered, Lowering, lower_program
from flang.lower.special import Special, specialise
from flang.messages import say
from flang.problem import Problem, RefusalError

__all__ = ["EmitOptions", "dump_lower", "emit_c"]


def c_lowering(options: EmitOptions, is_explaining: bool) -> Lowering:
    return Lowering(is_counting(options), is_explaining, list(c_templates()))


def refuse_processes(program: Program, target: str) -> None:
    """For a target that has no scheduler."""
    if program.system.processes:
        first = program.system.processes[0]
        message = say("no-scheduler", target, first.name)
        raise RefusalError(Problem(first.module, first.span, message))


def specialise_for_c(program: Program, options: EmitOptions) -> Special:
    refuse_processes(program, "c")
    return specialise(program, options.has_driver)


def emit_c(program: Program, options: EmitOptions, timed: Timer = nullcontext) -> list[TextFile]:
    with timed("special"):
        special = specialise_for_c(program, options)
    with timed("lowered"):
        lowered = lower_program(program.origins, special, c_lowering(options, False))
    with timed("owned"):
        layouts = lay_out(lowered.shapes)
        owned = Lowered(lowered.shapes, own_routines(lowered.routines, layouts))
    with timed("print"):
        return print_files(start_printer(program, options, special.outside, owned, layouts))


def dump_lower(program: Program, options: EmitOptions, stage: str) -> str:
    special = specialise(program, options.has_driver)
    if stage == "special":
        return dump_special(program.origins, special)
    lowered = lower_program(program.origins, special, c_lowering(options, True))
    if stage == "owned":
        lowered.routines = own_routines(lowered.routines, lay_out(lowered.shapes))
    return dump_routines(lowered)
