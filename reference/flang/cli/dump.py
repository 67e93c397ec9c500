"""The command `dump`: the program after one stage, as text.

The first two stages read the entry alone, so they work on a file whose imports do not.
"""

from flang.check.disk import Disk
from flang.check.load import blank_syntax, content_fault, is_model_path, new_module
from flang.check.search import readable_text
from flang.cli.invocation import Invocation, wants_json
from flang.cli.output import FINE, timed, write_json, write_output
from flang.cli.sources import check_file, read_entry, refusal
from flang.problem import Problem, RefusalError
from flang.syntax.dump import dump_tokens, dump_tree
from flang.syntax.keywords import load_lexicon
from flang.syntax.parser import parse_file


def dump_syntax(invocation: Invocation, stage: str) -> str:
    entry = read_entry(invocation, Disk(), invocation.paths[0])
    text = readable_text(entry.source.content)
    try:
        if fault := content_fault(entry.source.content):
            raise RefusalError(Problem(0, fault.span, fault.message))
        with timed(invocation, stage):
            if stage == "tokens":
                return dump_tokens(load_lexicon(), 0, text)
            return dump_tree(parse_file(load_lexicon(), 0, text))
    except RefusalError as error:
        module = new_module(entry, entry.source, blank_syntax(text))
        raise refusal(invocation, [module], [error.problem]) from error


def dump_checked(invocation: Invocation, stage: str) -> str:
    checked = check_file(invocation, invocation.paths[0])
    try:
        with timed(invocation, stage):
            if stage == "typed":
                from flang.check.dump import dump_typed

                return dump_typed(checked.program)
            from flang.cli.emit import emit_options
            from flang.emit.target import dump_lower

            return dump_lower(checked.program, emit_options(invocation, checked), stage)
    except RefusalError as error:
        raise refusal(invocation, checked.modules, [error.problem]) from error


def dump_command(invocation: Invocation) -> int:
    stage = invocation.flags["--stage"]
    is_syntax = stage in ("tokens", "tree") and not is_model_path(invocation.paths[0])
    text = (dump_syntax if is_syntax else dump_checked)(invocation, stage)
    if wants_json(invocation):
        write_json(invocation, {"stage": stage, "text": text}, True)
    else:
        write_output(text)
    return FINE
