"""Totality: the size-change test against its definition, guards, recursion marks, and limits."""

import json
import random
import subprocess

import pytest

from flang.check.fitting import fitting_tags, index_tags, types_fit
from flang.check.size_change import ChangeGraph, Termination, size_change_test
from flang.check.stages import check_path
from flang.check.tags import outside_tags, program_tags
from flang.check.typed import StepGuard
from flang.check.types import DATA, NUMBER, STRING, FunctionType, ListType, ParameterType
from support.command_line import run_both


@pytest.fixture
def check(flang, tmp_path):
    """The checked program of the reference. The native compiler must give it the same guards."""

    def checked(source):
        path = tmp_path / "case.flang"
        path.write_text(source)
        run_both(flang, "dump", "--stage", "typed", str(path))
        return check_path(str(path))

    return checked


@pytest.fixture
def refusal(flang):
    """What both compilers say of a program that they refuse."""

    def text(source):
        reply = run_both(flang, "check", "-", stdin=source.encode())
        assert reply.status == 1
        return reply.err

    return text


def random_group(seed):
    """The arities of a few functions, and calls that join them all in one cycle."""
    rng = random.Random(seed)
    arities = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]
    pairs = [(caller, (caller + 1) % len(arities)) for caller in range(len(arities))]
    pairs += [tuple(rng.choices(range(len(arities)), k=2)) for _ in range(rng.randint(0, 3))]
    graphs = []
    for caller, callee in pairs:
        sources = [rng.randint(1, arities[caller]) for _ in range(arities[callee])]
        arcs = tuple(source * rng.choice([0, 1, 1, 1, -1, -1, -1]) for source in sources)
        graphs.append(ChangeGraph(caller, callee, arcs))
    return arities, graphs


def naive_test(graphs):
    """Checking 6.4 word for word, on sets of (from, to, is strict)."""

    def compose(first, second):
        found = {(p, r, a or b) for p, q, a in first for other, r, b in second if q == other}
        return frozenset(
            (p, r, strict) for p, r, strict in found if (p, r, 1) not in found or strict
        )

    closure = {
        (g.caller, g.callee, frozenset((abs(p), q, p < 0) for q, p in enumerate(g.arcs, 1) if p))
        for g in graphs
    }
    calls = set(closure)
    fresh = set(closure)
    while fresh:
        fresh = {
            (f, h, compose(a, b)) for f, g, a in fresh for k, h, b in calls if g == k
        } - closure
        closure |= fresh
    loops = [arcs for f, g, arcs in closure if f == g and compose(arcs, arcs) == arcs]
    return all(any(p == q and strict for p, q, strict in arcs) for arcs in loops)


def group_source(label, arities, graphs):
    """Total functions over lists whose calls have exactly these graphs."""
    texts = []
    for caller, arity in enumerate(arities):
        parameters = ", ".join(f"p{at}: list number" for at in range(1, arity + 1))
        calls = [
            f"(«F {label} {graph.callee}» of {' and '.join(map(argument_source, graph.arcs))})"
            for graph in graphs
            if graph.caller == caller
        ]
        header = f"total function «F {label} {caller}» accepts {parameters} returns number"
        texts.append(f"{header}\n  {' plus '.join(calls)}\n")
    return "".join(texts)


def argument_source(arc):
    return "[]" if arc == 0 else f"p{arc}" if arc > 0 else f"(tail p{-arc})"


def test_the_size_change_test_agrees_with_a_naive_closure():
    verdicts = []
    for seed in range(1500):
        arities, graphs = random_group(seed)
        verdicts.append(naive_test(graphs))
        wanted = Termination.PROVED if verdicts[-1] else Termination.UNPROVED
        assert size_change_test(len(arities), graphs) is wanted, (seed, graphs)
    assert 300 < sum(verdicts) < 1200


def test_the_native_compiler_refuses_just_the_groups_that_the_naive_closure_does(flang, tmp_path):
    groups = [random_group(seed) for seed in range(130)]
    source = "".join(group_source(seed, *group) for seed, group in enumerate(groups))
    (tmp_path / "groups.flang").write_text(source)
    done = subprocess.run(
        [flang, "check", "--json", tmp_path / "groups.flang"], capture_output=True
    )
    headers = [
        source.splitlines()[each["span"]["line"] - 2]
        for each in json.loads(done.stderr)["diagnostics"]
    ]
    refused = [seed for seed, (_, graphs) in enumerate(groups) if not naive_test(graphs)]
    assert [int(header.split()[3]) for header in headers] == refused


def guards_of(function):
    return [
        (guard.argument, guard.parameter) if isinstance(guard, StepGuard) else "measure"
        for guard in function.guards
    ]


@pytest.mark.parametrize(
    ("parameters", "body", "guards"),
    [
        ("xs: list number, n: number", "«F» of (tail xs) and (n minus 1)", []),
        ("a: number, b: number", "«F» of (a minus 1) and (b minus 1)", [(0, 0)]),
        ("a: number, b: number", "«F» of a and (b minus 1)", [(1, 1)]),
        ("a: number, b: number", "«F» of (a minus b) and b", [(0, 0)]),
        ("a: number, b: number", "«F» of (b minus 1) and (a minus 1)", [(0, 1), (1, 0)]),
        (
            "a: number, b: number",
            "«F» of (a minus 1) and («F» of a and (b minus 1))",
            [(0, 0), (1, 1)],
        ),
        ("a: nat, b: number", "«F» of (a minus 1) and b", []),
        ("a: nat, b: number", "«F» of (a minus 0.5) and b", [(0, 0)]),
        ("a: nat, b: number", "«F» of (a plus 1e30 minus 1e30 minus 1) and b", [(0, 0)]),
    ],
)
def test_the_first_rule_that_applies_fixes_the_guards(check, parameters, body, guards):
    test = "n is at most 0" if "n:" in parameters else "a is at most 0 or not b is greater than 0"
    header = f"total function «F» accepts {parameters} returns number"
    program = check(f"{header}\n  if {test} then 0 else {body}\n")
    assert sorted(guards_of(program.functions[0])) == guards


def test_a_guard_that_several_instances_ask_for_runs_once(check):
    program = check("""
total function «Halve» accepts f: number → number, n: number returns number
  decreases n
  if n is at most 1 then f of n else «Halve» of f and (n divided by 2)
total function «Same» accepts n: number returns number
  n
total function «Main» returns number
  («Halve» of (function «Same») and 8) plus («Halve» of (function «Same») and 4)
""")
    assert guards_of(program.functions[0]) == ["measure"]


def test_recursion_goes_through_every_tag_that_fits_but_not_through_contracts(check):
    program = check("""
function «Apply» accepts f: string → number returns number
  f of "x"
function «Back» accepts s: string returns number
  «Apply» of function «Size»
function «Size» accepts s: string returns number
  length s
function «Other type» accepts n: number returns number
  «Apply» of function «Back»
function «Clause» accepts n: number returns number → number
  requires «itself» («Clause» of n) equals («Clause» of n)
  function «Other type»
""")
    assert [f.name for f in program.functions if f.is_recursive] == ["Apply", "Back"]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("«F» of n and s", "«n» gets «n» unchanged; «s» gets «s» unchanged"),
        ("«F» of (n minus 1) and s", "«n» has no lower bound here"),
        ("«F» of (n plus 1) and s", "«n» may get no less than «n»"),
        ("«F» of (n divided by 2) and s", "«n» gets neither a part of a parameter"),
        (
            "if n is at least 0 then «F» of (n minus s) and s else 0",
            "«s» is not known to be positive",
        ),
        ("(function «F» with s equal to 1) of n", "taken as a value in «F» at 2:4"),
    ],
)
def test_a_refusal_says_why_the_call_does_not_descend(refusal, body, reason):
    text = refusal(f"total function «F» accepts n: number, s: number returns number\n  {body}\n")
    assert "FLANG_NOT_TOTAL" in text
    assert reason in text


def test_a_refusal_names_the_functions_that_lack_a_measure(refusal):
    assert "add `decreases` to «G»" in refusal("""
total function «F» accepts n: number returns number
  decreases n
  «G» of n
total function «G» accepts n: number returns number
  «F» of n
""")


def permuting_group(size):
    """Its closure has a graph for each permutation of the parameters."""
    swap, turn = [2, 1, *range(3, size + 1)], [*range(2, size + 1), 1]
    return [size], [ChangeGraph(0, 0, tuple(-arc for arc in arcs)) for arcs in (swap, turn)]


def test_the_limit_on_graphs(check, refusal):
    check(group_source(0, *permuting_group(6)))
    assert "more than 100000 size-change graphs" in refusal(group_source(0, *permuting_group(9)))


def test_one_descending_position_needs_no_closure(check):
    _, graphs = permuting_group(30)
    check(group_source(0, [31], [ChangeGraph(0, 0, (*graph.arcs, -31)) for graph in graphs]))
    ring = [ChangeGraph(at, (at + 1) % 1000, (1 if at else -1,)) for at in range(1000)]
    check(group_source(0, [1] * 1000, ring))


def test_the_limit_on_instances(refusal):
    names = [f"f{at}" for at in range(9)]
    orders = [[names[1], names[0], *names[2:]], [*names[1:], names[0]]]
    assert "more than 100000 combinations" in refusal(f"""
function «Mix» accepts {", ".join(f"{name}: null → null" for name in names)} returns number
  {" plus ".join(f"(«Mix» of {' and '.join(order)})" for order in orders)}
function «Same» accepts x: null returns null
  x
function «Main» returns number
  «Mix» of {" and ".join(["(function «Same»)"] * 9)}
""")


def test_each_side_has_its_own_unknowns_and_none_may_hold_itself():
    a, b = ParameterType(0), ParameterType(1)
    assert types_fit(FunctionType((a,), NUMBER), FunctionType((STRING,), a))
    assert not types_fit(FunctionType((a,), a), FunctionType((STRING,), NUMBER))
    assert not types_fit(FunctionType((a,), a), FunctionType((b,), ListType(b)))
    index = index_tags([FunctionType((a,), a), *[FunctionType((NUMBER,), STRING)] * 2])
    assert fitting_tags(index, FunctionType((NUMBER,), STRING)) == (1, 2)
    assert fitting_tags(index, FunctionType((NUMBER,), b)) == (0, 1, 2)


def test_unknowns_that_double_at_each_step_still_fit_at_once():
    unknowns = [ParameterType(at) for at in range(60)]
    pairs = [FunctionType((each,), each) for each in unknowns[:-1]]
    left = FunctionType((*unknowns[1:], *unknowns), unknowns[-1])
    right = FunctionType((*pairs, *unknowns), pairs[-1])
    assert types_fit(left, right)


def test_a_value_from_outside_takes_data_for_the_type_parameters_left_open(check):
    program = check("""
function «Second» of «A» and «B» accepts a: «A», b: «B» returns «B»
  b
function «Take» of «T» accepts x: «T» returns list («T» → «T»)
  [(function «Second» with a equal to 1), (function «Second» with a equal to "s")]
""")
    tags = program_tags(program)
    [outside] = outside_tags(program, tags, FunctionType((STRING,), STRING))
    assert (outside.callee, outside.captured, outside.type_arguments) == (0, [0], (DATA, STRING))
    assert outside_tags(program, tags, FunctionType((STRING,), NUMBER)) == []
