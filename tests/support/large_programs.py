"""Programs that are large in one respect, by their size.

`GROWING` has those whose cost must follow their size, and `FAULTY` the same for programs that are
refused. `SYSTEMS` has those with processes, which C does not take. `LIMITS` has those that meet a
limit of interfaces 8. A generator gives the text of main.flang, or several files by name.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from flang import limits

Files = dict[str, str]
Generator = Callable[[int], str | Files]


def write_program(directory: Path, program: str | Files) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    files = {"main.flang": program} if isinstance(program, str) else program
    for name, text in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
    return directory / "main.flang"


def function(name: str, accepts: str, returns: str, body: Iterable[str]) -> str:
    lines = [f"accepts {accepts}"] if accepts else []
    lines += [f"returns {returns}", *body]
    return f"total function {name}\n" + "".join(f"  {line}\n" for line in lines)


def main(body: Iterable[str], returns: str = "number", accepts: str = "x: string") -> str:
    return function("Main", accepts, returns, body)


def each(size: int, line: str) -> list[str]:
    """The line for each i from 1, where h is the number before i."""
    return [line.format(i=i, h=i - 1) for i in range(1, size + 1)]


def listed(size: int, item: str) -> str:
    return "[" + ", ".join(each(size, item)) + "]"


def wide_record(size: int, field: str = "string") -> str:
    return "object Wide\n" + "".join(each(size, f"  f{{i}}: {field}\n"))


def wide_sum(size: int, fields: str = "") -> str:
    return "type Wide\n" + "".join(each(size, f"  variant V{{i}}{fields}\n"))


def functions(size: int) -> str:
    calls = [
        function(f"F{i + 1}", "x: string", "string", [f'F{i} of (join x with "{i}")'])
        for i in range(size)
    ]
    return function("F0", "x: string", "string", ["x"]) + "".join(calls)


def cycle(size: int) -> str:
    """One group of functions that call one another in tail position."""
    body = "if n is at most 0 then 0 else F{} of (n minus 1)"
    return "".join(
        function(f"F{i}", "n: number", "number", [body.format((i + 1) % size)]).removeprefix(
            "total "
        )
        for i in range(size)
    )


def total_cycle(size: int) -> str:
    def body(callee: int) -> list[str]:
        step = f"  case head and tail then 1 plus F{callee} of tail"
        return ["match xs", "  case empty then 0", step]

    return "".join(
        function(f"F{i}", "xs: list of string", "number", body((i + 1) % size)) for i in range(size)
    )


def function_values(size: int) -> str:
    taken = [function(f"F{i + 1}", "n: number", "number", [f"n plus {i}"]) for i in range(size)]
    body = [f"map {listed(size, 'function F{i}')} as f → f of (length x)"]
    return "".join(taken) + main(body, "list of number")


def specialisations(size: int) -> str:
    records = "".join(each(size, "object R{i}\n  f: string\n"))
    uses = listed(size, "(Same of (record R{i} with f equal to x)).f")
    return records + function("Same of T", "x: T", "T", ["x"]) + main([uses], "list of string")


def chained_types(size: int) -> str:
    records = "object R0\n  f: string\n" + "".join(each(size, "object R{i}\n  f: R{h}\n"))
    return records + main(["x equals y"], "boolean", f"x: R{size}, y: R{size}")


def modules(size: int) -> Files:
    """The entry uses every module, and each of them the first."""
    files = {"m0.flang": "module M0\n" + function("F0", "x: string", "string", ["x"])}
    for i in range(1, size + 1):
        header = f"module M{i}\n  uses M0\n"
        files[f"m{i}.flang"] = header + function(f"F{i}", "x: string", "string", ["F0 of x"])
    header = "module Main\n" + "".join(each(size, "  uses M{i}\n"))
    return files | {"main.flang": header + main([listed(size, "F{i} of x")], "list of string")}


def chained_modules(size: int) -> Files:
    files = {"m0.flang": "module M0\n" + function("F0", "x: string", "string", ["x"])}
    for i in range(1, size + 1):
        header = f"module M{i}\n  uses M{i - 1}\n"
        files[f"m{i}.flang"] = header + function(f"F{i}", "x: string", "string", [f"F{i - 1} of x"])
    entry = f"module Main\n  uses M{size}\n" + main([f"F{size} of x"], "string")
    return files | {"main.flang": entry}


def private_names(size: int) -> Files:
    """Every module uses the library, and has a function of one name that it keeps to itself."""
    files = {}
    for i in range(1, size + 1):
        header = f"module M{i}\n  exports F{i}\n  uses Numbers\n"
        helper = function("Helper", "x: number", "number", ["Floor of x"])
        files[f"m{i}.flang"] = (
            header + helper + function(f"F{i}", "x: number", "number", ["Helper of x"])
        )
    header = "module Main\n" + "".join(each(size, "  uses M{i}\n"))
    return files | {"main.flang": header + main([listed(size, "F{i} of 1")], "list of number")}


def chained_locals(size: int) -> str:
    lets = each(size, 'let v{i} equals join v{h} with "a"')
    return main([*lets, f"v{size}"], "string", "v0: string")


def live_locals(size: int) -> str:
    lets = each(size, 'let v{i} equals join x with "{i}"')
    return main([*lets, listed(size, "v{i}")], "list of string")


def branching_locals(size: int) -> str:
    """Every local is alive across all the branches after it."""
    lets = each(size, 'let v{i} equals if x equals "{i}" then join x with x else "b"')
    return main([*lets, listed(size, "v{i}")], "list of string")


def failing_locals(size: int) -> str:
    """Every local is alive across all the operations after it, each of which may fail."""
    lets = each(size, "let v{i} equals join x with (item {i} in xs)")
    return main([*lets, listed(size, "v{i}")], "list of string", "x: string, xs: list of string")


def chained_unknowns(size: int) -> str:
    """Each unknown is bound to the one before it, from the last to the first."""
    lets = each(size, "let v{i} equals head []")
    links = ", ".join(f"v{i} equals v{i - 1}" for i in range(size, 1, -1))
    uses = listed(size, f"v{size}")
    return main([*lets, f"let same equals [{links}]", uses], "list of number")


def waiting_reads(size: int) -> str:
    """Each read waits for the type that the read after it gives."""
    lets = each(size, "let v{i} equals head []")
    links = ", ".join(f"v{i}.next equals v{i + 1}" for i in range(size - 1, 0, -1))
    body = [*lets, f"let same equals [{links}]", "v1 equals x"]
    return "object Node\n  next may be Node\n" + main(body, "boolean", "x: Node")


def deepening_type(size: int) -> str:
    return main([*each(size, "let v{i} equals [v{h}]"), f"length v{size}"], accepts="v0: string")


def fields(size: int) -> str:
    inits = " and ".join(each(size, "f{i} equal to w.f{i}"))
    return wide_record(size) + main([f"record Wide with {inits}"], "Wide", "w: Wide")


def fields_of_a_temporary(size: int) -> str:
    """The fields are taken out of a record that is owned."""
    inits = " and ".join(each(size, "f{i} equal to (join w.f{i} with x)"))
    body = ["let w equals head ws", f"record Wide with {inits}"]
    return wide_record(size) + main(body, "Wide", "x: string, ws: list of Wide")


def field_readers(size: int) -> str:
    readers = [function(f"F{i}", "w: Wide", "string", [f"w.f{i}"]) for i in range(1, size + 1)]
    return wide_record(size) + "".join(readers)


def fields_by_case(size: int) -> str:
    """Each case needs a field that no other does."""
    arms = each(size, '  case "{i}" then w.f{i}')
    body = ["match x", *arms, "  case any then x"]
    return wide_record(size) + main(body, "string", "w: Wide, x: string")


def field_updates(size: int) -> str:
    update = "record Wide from w with f{} equal to x"
    return wide_record(size) + "".join(
        function(f"F{i}", "w: Wide, x: string", "Wide", [update.format(i)])
        for i in range(1, size + 1)
    )


def absent_fields(size: int) -> str:
    declared = "object Wide\n" + "".join(each(size, "  f{i} may be string\n"))
    items = listed(size, "(record Wide with f{i} equal to x)")
    return declared + main([items], "list of Wide")


def bound_fields(size: int) -> str:
    declared = ", ".join(each(size, "f{i}: string"))
    bound = " and ".join(each(size, "f{i} as v{i}"))
    body = ["match head ws", f"  case V with {bound} then {listed(size, 'v{i}')}"]
    sum_type = f"type Wide\n  variant V contains {declared}\n"
    return sum_type + main(body, "list of string", "ws: list of Wide")


def variants(size: int) -> str:
    cases = each(size, "  case V{i} with f as v then join v with x")
    body = main(["match w", *cases], "string", "w: Wide, x: string")
    return wide_sum(size, " contains f: string") + body


def variant_tests(size: int) -> str:
    tests = listed(size, "w is variant V{i}")
    return wide_sum(size) + main([tests], "list of boolean", "w: Wide")


def cases(size: int) -> str:
    arms = each(size, '  case "{i}" then {i}')
    return main(["match x", *arms, "  case any then 0"])


def shared_case(size: int) -> str:
    patterns = " or ".join(each(size, "V{i}"))
    return wide_sum(size) + main(["match w", f"  case {patterns} then 1"], accepts="w: Wide")


def chosen_functions(size: int) -> str:
    """One application may reach every function."""
    taken = [function(f"F{i + 1}", "n: number", "number", [f"n plus {i}"]) for i in range(size)]
    arms = each(size, '  case "{i}" then function F{i}')
    body = ["let f equals match x", *arms, "  case any then function F1", "f of 1"]
    return "".join(taken) + main(body)


def branches(size: int) -> str:
    tests = "".join(each(size, 'if x equals "{i}" then {i} else '))
    return main([tests + "0"])


def operators(size: int) -> str:
    return main([" plus ".join(["x"] * size)], accepts="x: number")


def guarded_calls(size: int) -> str:
    calls = listed(size, "length (Main of (n minus {i}))")
    body = ["decreases n", f"if n is at most 0 then [] else {calls}"]
    return main(body, "list of number", "n: number")


def constant_items(size: int) -> str:
    return main([listed(size, '"{i}"')], "list of string")


def computed_items(size: int) -> str:
    return main([listed(size, 'join x with "{i}"')], "list of string")


def contracts(size: int) -> str:
    clauses = each(size, 'requires R{i} x is not equal to "{i}"')
    return main([*clauses, *each(size, "ensures E{i} result is less than {i}"), "0"])


def examples(size: int) -> str:
    return main([*each(size, 'example E{i}\n    given x equals "{i}"\n    expected 0'), "0"])


def misfits(size: int) -> str:
    return "".join(function(f"F{i}", "x: string", "number", ["x"]) for i in range(size))


def unknown_names(size: int) -> str:
    lets = each(size, "let v{i} equals missing{i}")
    return main([*lets, "0"])


def unknown_functions(size: int) -> str:
    return functions(size) + main([listed(size, "G{i} of x")], "list of string")


def unknown_fields(size: int) -> str:
    return wide_record(size) + main([listed(size, "w.g{i}")], "list of string", "w: Wide")


def missing_fields(size: int) -> str:
    items = listed(size, "(record Wide with f{i} equal to x)")
    return wide_record(size) + main([items], "list of Wide")


def missing_cases(size: int) -> str:
    partial = [
        function(f"F{i}", "w: Wide", "number", ["match w", f"  case V{i} then 0"])
        for i in range(1, size + 1)
    ]
    return wide_sum(size) + "".join(partial)


def repeated_names(size: int) -> str:
    return main(["0"]) * size


def endless_functions(size: int) -> str:
    return "".join(function(f"F{i}", "x: string", "number", [f"F{i} of x"]) for i in range(size))


def padded(size: int) -> str:
    """A program of this many bytes, most of them in a comment."""
    text = main(["0"]) + "//"
    return text + "x" * (size - len(text))


def embedded_file(size: int) -> Files:
    return {"data/one": "x" * size, "main.flang": main(['embedded file "data/one"'], "string")}


def embedded_folder(size: int) -> Files:
    files = {"data/one": "x" * (size // 2), "data/two": "x" * (size - size // 2)}
    return files | {"main.flang": main(['length (embedded folder "data")'])}


def parameters(size: int) -> str:
    body = [f"Main of {' and '.join(reversed(each(size, 'p{i}')))}"]
    return main(body, accepts=", ".join(each(size, "p{i}: string"))).removeprefix("total ")


def brackets(size: int) -> str:
    return main(["length " + "[" * size + "x" + "]" * size])


def nested_loops(size: int) -> str:
    folds = [" " * level + "fold xs starting with x as x and y" for level in range(size)]
    return main([*folds, " " * size + "join x with y"], "string", "x: string, xs: list of string")


def marks(size: int) -> str:
    return main(['"x' + ("\u0301\u0323" * size)[:size] + '"'], "string")


def field_chain(size: int) -> str:
    return "object Node\n  next may be Node\n" + main(["x" + ".next" * size], "Node", "x: Node")


def nested_calls(size: int) -> str:
    return functions(0) + main(["F0 of " * size + "x"], "string")


def conjunctions(size: int) -> str:
    return main([" and also ".join(each(size, 'x contains "{i}"'))], "boolean")


def written_type(size: int) -> str:
    return main(["x equals x"], "boolean", "x: " + "list " * size + "string")


def inferred_type(size: int) -> str:
    """Each `let` adds ten levels to the type, and the last adds the rest."""
    count, rest = divmod(size, 10)
    lets = each(count, "let v{i} equals " + "[" * 10 + "v{h}" + "]" * 10)
    return main([*lets, f"length {'[' * rest}v{count}{']' * rest}"], accepts="v0: string")


PAIR = "object Pair of A and B\n  left: A\n  right: B\n"


def doubling_calls(size: int) -> str:
    """The type doubles from each specialisation to the next."""
    call = "F{} of (record Pair with left equal to x, right equal to x)"
    callers = [function(f"F{i + 1} of T", "x: T", "number", [call.format(i)]) for i in range(size)]
    return PAIR + function("F0 of T", "x: T", "number", ["0"]) + "".join(callers)


def doubling_fields(size: int) -> str:
    """The type doubles from each record to that of its field, and no expression has it."""
    records = each(size, "object R{i} of T\n  f: list of R{h} of (Pair of T and T)\n")
    user = main(["0"], accepts=f"x: R{size} of string")
    return PAIR + "object R0 of T\n  f: T\n" + "".join(records) + user


def forking_calls(size: int, last: str = "0") -> str:
    """The number of specialisations doubles from each function to the next."""
    calls = "(F{0} of [x]) plus (F{0} of (record Box with f equal to x))"
    callers = [function(f"F{i + 1} of T", "x: T", "number", [calls.format(i)]) for i in range(size)]
    return (
        "object Box of T\n  f: T\n"
        + function("F0 of T", "x: T", "number", [last])
        + "".join(callers)
    )


def forking_bulk(size: int) -> str:
    """As that, and the function that has the most specialisations has 10,000 nodes."""
    return forking_calls(size, f"length {listed(9_998, '{i}')}")


def permuted_calls(name: str, arguments: list[str]) -> str:
    """Two calls that between them bring the arguments into every order."""
    orders = [[arguments[1], arguments[0], *arguments[2:]], [*arguments[1:], arguments[0]]]
    return " plus ".join(f"({name} of {' and '.join(order)})" for order in orders)


def instances(size: int) -> str:
    accepts = ", ".join(each(size, "f{i}: null → null"))
    mix = function("Mix", accepts, "number", [permuted_calls("Mix", each(size, "f{i}"))])
    caller = main([f"Mix of {' and '.join(['(function Same)'] * size)}"])
    same = function("Same", "x: null", "null", ["x"])
    return mix.removeprefix("total ") + same + caller.removeprefix("total ")


def graphs(size: int) -> str:
    accepts = ", ".join(each(size, "p{i}: list of null"))
    ends = " or ".join(each(size, "empty p{i}"))
    calls = permuted_calls("Main", each(size, "(tail p{i})"))
    return main([f"if {ends} then 0 else {calls}"], accepts=accepts)


def function_nodes(size: int) -> str:
    return main(["[" + "1 " * size + "]"], "list of number")


def handler(name: str, actions: str, state: str = "n") -> str:
    reply = f"record Reply with «state» equal to ({state}), actions equal to [{actions}]"
    return function(name, "held: number, n: number", "Reply", [reply])


def system(size: int, handles: str = "Keep", more: str = "", start: str = "Zero") -> str:
    """The processes P1, P2 and so on, with a handler and a start function for them."""
    process = f"process P{{i}}\n  state number\n  starts with {start}\n  accepts number{more}\n"
    return (
        "object Reply\n  «state»: number\n  actions: list Action\n"
        + function("Zero", "", "number", ["0"])
        + handler("Keep", "")
        + "".join(each(size, process + f"  handles {handles}\n"))
    )


def processes(size: int) -> str:
    """Each has a start function of its own, and sends to the next."""
    send = '(variant «send» with recipient equal to "P{}", message equal to n)'
    return system(size, "H{i}", start="S{i}") + "".join(
        function(f"S{i}", "", "number", [str(i)]) + handler(f"H{i}", send.format(i % size + 1))
        for i in range(1, size + 1)
    )


def exposed_processes(size: int) -> str:
    """Each handler reaches a failure through all those before it, and gets a warning."""
    calls = [handler(f"H{i + 1}", "", f"(H{i} of held and n).«state»") for i in range(size)]
    return system(size, "H{i}") + handler("H0", "", "head [n]") + "".join(calls)


def spawned_names(size: int) -> str:
    spawn = '(variant «spawn» with kind equal to "P{i}", name equal to "p{i}", message equal to 1)'
    send = '(variant «send» with recipient equal to "p{i}", message equal to 1)'
    actions = ", ".join(each(size, f"{spawn}, {send}"))
    return system(size, more=" with mailbox 2") + handler("Busy", actions)


def nested_supervisions(size: int) -> str:
    nested = "supervision U{i}\n  process P{i} strategy stop\n  supervision U{h} strategy stop\n"
    return system(size) + "".join(each(size, nested)).replace("supervision U0", "//")


def wide_run(size: int) -> str:
    children = each(size, "  process P{i} strategy restart\n")
    lines = each(size, "  given P{i} accepts 1\n  expected P{i} strategy restart 0\n")
    blocks = ["supervision U\n", *children, "run R\n  seed 1\n", *lines]
    return system(size, more=" with mailbox 1") + "".join(blocks)


def runs(size: int) -> str:
    return system(size) + "".join(each(size, "run R{i}\n  seed 1\n  expected P{i} any of [0]\n"))


def unknown_processes(size: int) -> str:
    return system(size) + "supervision U\n" + "".join(each(size, "  process Q{i} strategy stop\n"))


@dataclass(frozen=True, slots=True)
class Limit:
    """`most` is the greatest size that is allowed, and `bound` the number in the refusal."""

    generator: Generator
    most: int
    bound: int


def by_name(*generators: Generator) -> dict[str, Generator]:
    return {generator.__name__: generator for generator in generators}


GROWING = by_name(
    functions,
    cycle,
    total_cycle,
    function_values,
    specialisations,
    chained_types,
    modules,
    chained_modules,
    private_names,
    chained_locals,
    live_locals,
    branching_locals,
    failing_locals,
    chained_unknowns,
    waiting_reads,
    deepening_type,
    fields,
    fields_of_a_temporary,
    field_readers,
    fields_by_case,
    field_updates,
    absent_fields,
    bound_fields,
    variants,
    variant_tests,
    cases,
    shared_case,
    chosen_functions,
    branches,
    operators,
    guarded_calls,
    constant_items,
    computed_items,
    contracts,
    examples,
)
# Only `check` is linear for these: their code names every field at every constructor.
SPELT_OUT = by_name(absent_fields)
SYSTEMS = by_name(processes, exposed_processes, spawned_names, nested_supervisions, wide_run, runs)
FAULTY = by_name(
    misfits,
    unknown_names,
    unknown_functions,
    unknown_fields,
    missing_fields,
    missing_cases,
    repeated_names,
    endless_functions,
    unknown_processes,
)

BYTES, NESTING, DEPTH = limits.MAX_FILE_BYTES, limits.MAX_NESTING, limits.MAX_TREE_DEPTH
TYPE_NODES, FUNCTION_NODES = limits.MAX_TYPE_NODES, limits.MAX_FUNCTION_NODES
LIMITS = {
    limit.generator.__name__: limit
    for limit in [
        Limit(padded, BYTES, BYTES),
        Limit(embedded_file, BYTES, BYTES),
        Limit(embedded_folder, BYTES, BYTES),
        Limit(parameters, limits.MAX_PARAMETERS, limits.MAX_PARAMETERS),
        Limit(brackets, NESTING - 1, NESTING),
        Limit(nested_loops, NESTING - 1, NESTING),
        Limit(marks, limits.MAX_COMBINING_MARKS, limits.MAX_COMBINING_MARKS),
        Limit(operators, DEPTH, DEPTH),
        Limit(branches, DEPTH - 2, DEPTH),
        Limit(chained_locals, DEPTH - 2, DEPTH),
        Limit(field_chain, DEPTH - 1, DEPTH),
        Limit(nested_calls, DEPTH - 1, DEPTH),
        Limit(conjunctions, DEPTH - 1, DEPTH),
        Limit(written_type, TYPE_NODES - 1, TYPE_NODES),
        Limit(inferred_type, TYPE_NODES - 1, TYPE_NODES),
        Limit(doubling_calls, 12, TYPE_NODES),
        Limit(doubling_fields, 12, TYPE_NODES),
        Limit(forking_calls, 14, limits.MAX_SPECIALISATIONS),
        Limit(forking_bulk, 8, limits.MAX_SPECIALISED_NODES),
        Limit(instances, 8, limits.MAX_INSTANCES),
        Limit(graphs, 8, limits.MAX_SIZE_CHANGE_GRAPHS),
        Limit(function_nodes, FUNCTION_NODES - 1, FUNCTION_NODES),
    ]
}
