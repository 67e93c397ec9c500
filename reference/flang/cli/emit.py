"""The command `emit`: generated code, printed as JSON or written to a directory."""

from functools import partial

from flang.check.linked import TextFile
from flang.cli.invocation import Invocation, flag_count, wants_json
from flang.cli.output import FINE, WRONG_CALL, failure, timed, write_json, write_output, wrong_call
from flang.cli.save import SaveError, save_files
from flang.cli.sources import Checked, check_file, refusal
from flang.emit.target import EmitOptions, emit_c
from flang.library.json import Json
from flang.limits import DEFAULT_MAX_DEPTH, DEFAULT_MAX_STEPS
from flang.messages import render_message, say
from flang.problem import RefusalError


def emit_options(invocation: Invocation, checked: Checked) -> EmitOptions:
    return EmitOptions(
        checked.language,
        "--no-cli" not in invocation.flags,
        flag_count(invocation, "--max-steps", DEFAULT_MAX_STEPS),
        flag_count(invocation, "--max-depth", DEFAULT_MAX_DEPTH),
    )


def emit_json(invocation: Invocation, checked: Checked, files: list[TextFile]) -> Json:
    listed: list[Json] = [
        {"path": file.path, "bytes": len(file.text.encode())}
        if "--out" in invocation.flags
        else {"path": file.path, "content": file.text}
        for file in files
    ]
    module = checked.modules[-1].syntax.name
    return {"target": invocation.flags["--target"], "module": module, "files": listed}


def emit_command(invocation: Invocation) -> int:
    if (target := invocation.flags["--target"]) != "c":
        raise wrong_call(invocation, say("cli-native-only", f"--target {target}"))
    checked = check_file(invocation, invocation.paths[0])
    directory = invocation.flags.get("--out", "")
    changed = 0
    try:
        options = emit_options(invocation, checked)
        files = emit_c(checked.program, options, partial(timed, invocation))
        if directory:
            with timed(invocation, "write"):
                changed = save_files(directory, files)
    except RefusalError as error:
        raise refusal(invocation, checked.modules, [error.problem]) from error
    except SaveError as error:
        raise failure(checked.catalogue, error.message, WRONG_CALL) from error
    if wants_json(invocation):
        write_json(invocation, emit_json(invocation, checked, files), True)
    else:
        summary = say("cli-emitted", directory, str(len(files)), str(changed))
        write_output(render_message(checked.catalogue, summary) + "\n")
    return FINE
