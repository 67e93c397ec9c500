"""Processes on a real BEAM, and their refusal everywhere else."""

import copy
import itertools
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import flang as binding
from flang.root import data_root, data_text
from support import beam
from support.command_line import run_both, run_with_hints, write_files
from support.targets import TABLED, emit_to, tool_environment

slow = pytest.mark.slow
EXAMPLES = data_root() / "examples/processes"
EDGES = beam.SCRIPTS / "edges.flang"
# couriers.flang spawns.
ACCEPTED = sorted(set(EXAMPLES.glob("*.flang")) - {EXAMPLES / "couriers.flang"})
RESCUE = ":ets.insert(table, {address, ahead ++ unread})"


def keeper(*names, actions="", mailbox=""):
    """Processes that keep their last message. The first is declared on line 7."""
    return """\
module «Namesake»
object «Box»
  value: number
object «Reply»
  «state»: «Box»
  «actions»: list «Action»
""" + "".join(f"""\
process «{name}»
  state «Box»
  starts with «Nothing»
  accepts «Box»{mailbox}
  handles «Keep»
""" for name in names) + f"""\
total function «Nothing» returns «Box»
  record «Box» with value equal to 0
total function «Keep»
  accepts held: «Box», message: «Box»
  returns «Reply»
  record «Reply» with «state» equal to message, «actions» equal to [{actions}]
"""  # fmt: skip


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files({"a.flang": keeper("Ann")})


def assert_refused(reply, line, *named):
    assert reply.status == 1
    assert reply.places[-1] == (None, line, "FLANG_NO_SCHEDULER")
    assert all(name in reply.messages[-1] for name in named), reply.messages
    assert os.listdir() == ["a.flang"]


def test_both_compilers_refuse_processes_in_c(flang, here):
    reply = run_both(flang, "emit", "a.flang", "--target", "c", "--out", "out", "--json")
    assert_refused(reply, 7, "target c ", "«Ann»")


@pytest.mark.parametrize("target", sorted(set(TABLED) - {"elixir"}))
def test_a_target_with_no_scheduler_refuses_processes(flang, here, target):
    reply = run_with_hints(flang, ["emit", "a.flang", "--target", target, "--out", "out", "--json"])
    assert_refused(reply, 7, f"target {target} ", "«Ann»")


@pytest.mark.parametrize("command", ["build", "run --native --function Nothing", "test --native"])
def test_native_code_refuses_processes(flang, here, command):
    reply = run_with_hints(flang, [*command.split(), "a.flang", "--json"])
    assert_refused(reply, 7, "target c ", "«Ann»")


def test_python_cannot_load_processes(here):
    with pytest.raises(binding.CheckError, match=r"a\.flang:7:.*FLANG_NO_SCHEDULER.*«Ann»"):
        binding.load("a.flang")


SPAWN = '(variant «spawn» with kind equal to "Ann", name equal to "Al", message)'
DELEGATE = (
    "(variant «delegate» with recipient equal to (to text held.value), "
    "order equal to (variant «Read line»))"
)


@pytest.mark.parametrize(
    ("source", "line", "named"),
    [
        (keeper("Ann", actions=SPAWN), 17, "«spawn»"),
        (keeper("Ann", actions=DELEGATE), 17, "«delegate»"),
        (keeper("Ann", mailbox=" with mailbox 2"), 7, "bounded mailboxes, and process «Ann»"),
    ],
    ids=["spawn", "delegate", "mailbox"],
)
def test_elixir_refuses_what_otp_has_no_form_of(flang, here, source, line, named):
    write_files({"a.flang": source})
    words = ["emit", "a.flang", "--target", "elixir", "--out", "out", "--json"]
    assert_refused(run_with_hints(flang, words), line, "target elixir ", named)


def test_only_a_program_with_processes_gets_their_runtime(flang):
    sources = [EXAMPLES / "counter.flang", data_root() / "examples/rates.flang"]
    having, lacking = (emit_to(flang, "elixir", source).texts() for source in sources)
    assert set(having) - set(lacking) == {"counter.ex", "processes.ex", "server.ex", "tree.ex"}
    assert "Processes" not in lacking["rates.ex"]


@pytest.fixture(scope="module")
def project(flang, tmp_path_factory):
    """A Mix project with all the programs and one runtime. No default limit helps a budget."""
    namesake = tmp_path_factory.mktemp("namesake") / "namesake.flang"
    namesake.write_text(keeper("Ann", "я" * 300), "utf-8")
    home = emit_to(flang, "elixir", EDGES, "--no-cli").directory
    modules = {EDGES: "Edges"}
    for path in [*ACCEPTED, namesake]:
        flags = ["--no-cli", "--max-steps", "0", "--max-depth", "0"]
        [emitted] = emit_to(flang, "elixir", path, *flags).directory.glob("*.ex")
        modules[path] = re.search(r"^defmodule (\w+) do", emitted.read_text("utf-8"), re.M)[1]
        shutil.copy(emitted, home / "flang_runtime" / f"program_{emitted.name}")
    beam.run_tool("mix", "compile", "--warnings-as-errors", cwd=home)
    runs = [run for path, module in modules.items() for run in beam.runs_of(path, module)]
    return home, runs


def ebin_of(home):
    return home / "_build/dev/lib/edges/ebin"


@pytest.fixture(scope="module")
def observed(project):
    home, runs = project
    return beam.beam_outcomes(ebin_of(home), runs)


def outcomes_in(observed, path):
    found = {run: outcomes for run, outcomes in observed.items() if run.path == path}
    assert found
    return found.items()


def every_program(*more):
    return pytest.mark.parametrize("path", [*ACCEPTED, *more], ids=lambda path: path.stem)


@slow
@every_program(EDGES)
def test_membership(flang, observed, path):
    for run, outcomes in outcomes_in(observed, path):
        allowed = beam.reference_outcomes(flang, run)
        assert len(outcomes) == beam.TRIALS
        assert beam.strangers(outcomes, allowed) == set(), str(run)
        # The runs of EDGES set no timer.
        if path == EDGES or not run.has_timers:
            assert set(map(beam.turns_of, outcomes)) <= set(map(beam.turns_of, allowed)), str(run)


@slow
@every_program(EDGES)
def test_saturation(flang, observed, path):
    for run, _ in outcomes_in(observed, path):
        allowed = beam.reference_outcomes(flang, run)
        assert beam.strangers(allowed, allowed[: beam.SEEDS // 2]) == set(), str(run)


def spoil(value):
    """Change the first number or string within, and tell whether there was one."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], float | str):
            value[key] += 0.5 if isinstance(value[key], float) else "?"
            return True
        if isinstance(value[key], dict | list) and spoil(value[key]):
            return True
    return False


@slow
@every_program()
def test_teeth(flang, observed, path):
    found = outcomes_in(observed, path)
    for run, outcomes in found:
        changed = copy.deepcopy(outcomes[0])
        assert spoil(changed["states"])
        assert beam.strangers([changed], beam.reference_outcomes(flang, run)), str(run)
    for (one, _), (other, _) in itertools.combinations(found, 2):
        ours, theirs = (beam.reference_outcomes(flang, run) for run in (one, other))
        assert set(map(beam.key_of, ours)).isdisjoint(map(beam.key_of, theirs)), (one, other)


def assert_the_queue_is_handled(outcomes):
    """The till fails on the second of four cheques."""
    for outcome in outcomes:
        assert len(outcome["failures"]) == 1
        assert (len(outcome["log"]), outcome["states"]) == (4, {"Касса": {"рубли": 42}})


@slow
def test_messages_that_wait_at_a_crash_are_handled_only_by_the_rescue(flang, project, observed):
    home, runs = project
    [run] = [run for run in runs if run.name == "очередь переживает отказ"]
    assert_the_queue_is_handled(observed[run])

    source = (home / "flang_runtime/server.ex").read_text("utf-8")
    assert source.count(RESCUE) == 1
    broken = Path(shutil.copytree(ebin_of(home), home / "broken"))
    (broken / "server.ex").write_text(source.replace(RESCUE, "{address, ahead, unread}"), "utf-8")
    beam.run_tool("elixirc", *beam.VM, "--ignore-module-conflict", "server.ex", cwd=broken)
    outcomes = beam.beam_outcomes(broken, [run])[run]
    with pytest.raises(AssertionError, match=r"\(2, .*\) == \(4, "):
        assert_the_queue_is_handled(outcomes)
    assert beam.strangers(outcomes, beam.reference_outcomes(flang, run))


@slow
def test_a_looping_handler_ends_and_its_neighbours_go_on(flang, observed):
    [(run, outcomes)] = outcomes_in(observed, EXAMPLES / "budget.flang")
    [expected] = beam.reference_outcomes(flang, run)[0]["failures"]
    for outcome in outcomes:
        [failure] = outcome["failures"]
        assert failure["code"] == "FLANG_BUDGET_EXHAUSTED"
        assert failure["message"] == expected["message"]
        assert outcome["states"]["Adder"] == {"value": 108}


@slow
def test_the_tree_inside_a_host(project):
    script = beam.SCRIPTS / "hosts.exs"
    report = beam.run_tool("elixir", *beam.VM, "-pa", ebin_of(project[0]), script)
    count = script.read_text("utf-8").count('\n  test "')
    assert f"{count} tests, 0 failures" in report


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@slow
def test_two_nodes_talk_as_the_page_says(flang, tmp_path):
    shutil.copytree(data_root() / "examples", tmp_path / "examples")
    page = data_text("docs/targets/elixir.md").split("### From another node")[1]
    page = page.replace("4370", str(free_port()))
    server, client = re.findall(r"^```console\n(.*?)^```", page, re.M | re.S)
    settings = {
        "cwd": tmp_path, "env": tool_environment("elixir") | {"HOME": str(tmp_path)},
        "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT,
        "encoding": "utf-8",
    }  # fmt: skip

    def script(session):
        commands = re.findall(r"^\$ (.*)", session, re.M)
        opening = f'flang() {{ {shlex.quote(str(flang))} "$@" >/dev/null; }}'
        return ["timeout", "600", "sh", "-ec", "\n".join([opening, *commands])]

    def shown(session):
        return re.sub(r"^\$ .*\n", "", session, flags=re.M)

    with subprocess.Popen(script(server), start_new_session=True, **settings) as node:
        try:
            assert node.stdout.readline() == shown(server)
            done = subprocess.run(script(client), **settings)
            assert (done.returncode, done.stdout) == (0, shown(client))
        finally:
            os.killpg(node.pid, signal.SIGKILL)
