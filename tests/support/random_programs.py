"""Seeded random programs that are well typed and end, for comparing compilers and executors.

A function calls only those written before it, except within a recursive group, which follows one
of a few shapes that are known to end. A function is marked total only when the checker must
agree. Each program ends in a probe: it takes a number and a string, calls every function, and
returns its locals in one record, so a value that was wrongly changed in place shows in the reply.
A few calls fail on purpose.

    random_program(7)          the text of one program
    random_module(range(50))   fifty of them as one module, with driver requests for its probes
"""

import json
from collections import namedtuple

from .random_blocks import (
    block,
    branching,
    ending_in,
    let,
    match_lines,
    sequence_patterns,
    sharing,
    statements,
    variant_pattern,
)
from .random_expressions import (
    RISK,
    call_of,
    changed,
    construction,
    expression,
)
from .random_scopes import Frame, Scope, Signature, bind, helper, in_loop, nearby_list
from .random_types import (
    BOOLEAN,
    NUMBER,
    STRING,
    Constructor,
    Declaration,
    Field,
    T,
    Type,
    U,
    Writer,
    arguments_text,
    declare_types,
    field_text,
    function_type,
    indented,
    is_named,
    list_of,
    random_field,
    random_type,
    substitute,
    type_text,
    variables_in,
    variables_text,
    write_declaration,
)

RandomModule = namedtuple("RandomModule", "text requests")

# `drivers` are the parameters that shrink. `branches(scope, stop, recur)` writes the body, where
# `stop(scope)` is a base case and `recur(scope, arguments)` a step with these new drivers.
Recursion = namedtuple("Recursion", "drivers branches measure", defaults=[None])

PROBE_ARGUMENTS = [("3", "oak"), ("-0", ""), ("NaN", "мир 🌍"), ("2.5", "a,b,12")]


def random_program(seed):
    return random_module([seed]).text


def random_module(seeds):
    """The programs of these seeds as one module, and driver request lines for their probes."""
    writers = [Writer(seed) for seed in seeds]
    probes = [write_program(w) for w in writers]
    header = [writers[0].say("module {}", "«Random»")]
    if any(w.has_library for w in writers):
        header += indented(writers[0].say("uses {}", name) for name in ["«Lists»", "«Tables»"])
    declarations = [declaration for w in writers for declaration in w.declarations]
    requests = [
        json.dumps({"fn": probe[1:-1], "args": [{"n": number}, {"s": text}]}, ensure_ascii=False)
        for probe in probes
        for number, text in PROBE_ARGUMENTS
    ]
    return RandomModule("\n\n".join(["\n".join(header), *declarations]) + "\n", requests)


def write_program(w):
    declare_types(w)
    forms = [plain_function, recursive_group, w.pick([plain_function, recursive_group])]
    called = [form(w) for form in w.random.sample(forms, w.pick([2, 3]))]
    if w.chance(0.5):
        function_with_example(w)
    return probe_function(w, called)


def function_scope(parameters, budget):
    variables = variables_in([parameter.type for parameter in parameters])
    frame = Frame(variables, budget, function_for_value)
    kept = tuple(each.name for each in parameters if each.type.kind == "function")
    return Scope(frame, {each.name: each.type for each in parameters}, kept=kept)


def signature_of(w, name, scope, parameters, outcome):
    frame = scope.frame
    is_total = frame.is_total and w.chance(0.85)
    return Signature(
        name, frame.variables, parameters, outcome, frame.cost, is_total, frame.applies
    )


def write_function(w, function, lines, outcome_range=None):
    header = w.say("total function {}" if function.is_total else "function {}", function.name)
    accepts = ", ".join(field_text(w, parameter) for parameter in function.parameters)
    outcome = w.say(outcome_range) if outcome_range else type_text(w, function.outcome)
    clauses = [w.say("accepts {}", accepts)] if accepts else []
    clauses += [w.say("returns {}", outcome), *lines]
    w.declare(header + variables_text(w, function.variables), clauses)


def random_parameters(w, counts):
    """A generic function takes a value of each type parameter, so it can always make one."""
    variables = w.pick([(), (), (), (T,), (T,), (T, U)])
    parameters = [Field(w.local_name(), variable) for variable in variables]
    parameters += [random_field(w, w.local_name(), variables) for _ in range(w.pick(counts))]
    outcome = w.pick(parameters).type if parameters and w.chance(0.6) else random_type(w, variables)
    if w.chance(0.25):
        applied = function_type([random_type(w, variables)], outcome)
        parameters.append(Field(w.local_name(), applied))
    return w.random.sample(parameters, len(parameters)), outcome


def contracts(w, scope, outcome):
    """Clauses that nearly always hold, but keep parameters and the result in use."""
    lines = []
    for keyword in w.some(["requires", "ensures"], 0.2):
        inner = bind(scope, "результат", outcome) if keyword == "ensures" else scope
        quantifier = ""
        if w.chance(0.3):
            item, over = w.local_name(), nearby_list(w, inner)
            quantifier = w.say("for all {} from {}: ", item, expression(w, inner, over, 0))
            inner = bind(in_loop(inner), item, over.parts[0])
        test = expression(w, inner, BOOLEAN, 2)
        test = test if w.chance(RISK) else w.say("{} or true", test)
        lines.append(w.say(keyword + " {} {}{}", f"«{w.local_name()}»", quantifier, test))
    return lines


def plain_function(w):
    parameters, outcome = random_parameters(w, [0, 1, 2, 2, 3])
    scope = function_scope(parameters, 400)
    is_ranged = outcome == NUMBER and w.chance(0.4)
    if is_ranged:
        body = block(w, scope, 2, lambda at: [w.say("length {}", expression(w, at, STRING, 1))])
    else:
        body = block(w, scope, 2, ending_in(w, outcome, 2, is_known=True))
    lines = contracts(w, scope, outcome) + body
    function = signature_of(w, w.declared_name("Work", "Дело"), scope, parameters, outcome)
    write_function(w, function, lines, "nat" if is_ranged else None)
    w.functions.append(function)
    return function


def function_for_value(w, type_, extras, depth):
    """A new function that has this type once `extras` are captured, and those parameters."""
    parameters = [Field(w.local_name(), each) for each in type_.parts[:-1]]
    captured = [Field(w.local_name(), each) for each in extras]
    for parameter in captured:
        parameters.insert(w.random.randint(0, len(parameters)), parameter)
    scope = function_scope(parameters, 50)
    body = [expression(w, scope, type_.parts[-1], min(depth, 1), is_known=True)]
    name = w.declared_name("Value", "Значение")
    function = signature_of(w, name, scope, parameters, type_.parts[-1])
    write_function(w, function, body)
    w.functions.append(function)
    return function, [parameter for parameter in parameters if parameter in captured]


def function_with_example(w):
    """An example that passes: a constant goes in and comes back."""
    type_, name = w.pick(w.palette[:4] if w.has_library else w.palette), w.local_name()
    scope = Scope(Frame((), 0, function_for_value, is_constant=True), {})
    constant = expression(w, scope, type_, 0)
    example = [w.say("given {} equals {}", name, constant), w.say("expected {}", constant)]
    lines = [w.say("example {}", "«same»"), *indented(example), w.say("head [{}]", name)]
    parameters = [Field(name, type_)]
    write_function(
        w, Signature(w.declared_name("Echo", "Эхо"), (), parameters, type_, 1, True, False), lines
    )


def sequence_recursion(w, variables):
    """Down one list or string, or down two that change places at each call."""
    type_ = STRING if w.chance(0.3) else list_of(random_type(w, variables))
    drivers = [Field(w.local_name(), type_) for _ in range(w.pick([1, 1, 1, 2]))]

    def branches(scope, stop, recur):
        ((empty, _), (cons, inner)), rest = sequence_patterns(w, scope, type_)
        step = recur(inner, [*[other.name for other in drivers[1:]], rest])
        return match_lines(w, drivers[0].name, [(empty, stop(scope)), (cons, step)])

    return Recursion(drivers, branches)


def tree_recursion(w, variables):
    sums = [each for each in w.palette if is_named(each) and not each.kind.is_record]
    trees = [
        (type_, constructor)
        for type_ in sums
        for constructor in type_.kind.constructors
        if any(field.type.kind is type_.kind for field in constructor.fields)
    ]
    if not trees:
        return sequence_recursion(w, variables)
    type_, constructor = w.pick(trees)
    driver = Field(w.local_name(), type_)

    def branches(scope, stop, recur):
        pattern, inner = variant_pattern(w, scope, type_, constructor, share=1)
        parts = [name for name in inner.locals if name not in scope.locals]
        part = w.pick([name for name in parts if inner.locals[name] == type_])
        cases = [(pattern, recur(inner, [part])), (w.say("any"), stop(scope))]
        return match_lines(w, driver.name, cases)

    return Recursion([driver], branches)


def number_recursion(w, _):
    """By a constant, by a parameter, lexicographically, or by a declared measure."""
    names = n, m = w.local_name(), w.local_name()
    shape = w.pick(["constant", "constant", "parameter", "lexicographic", "measure"])
    # Only callers outside the group treat the range as real: it keeps their arguments small.
    drivers = [Field(name, NUMBER, "nat") for name in names]

    def branches(scope, stop, recur):
        test = w.say(w.pick(["{} is greater than 0", "not (1 is greater than {})"]), n)
        if shape == "constant":
            step = recur(scope, [w.say("({} minus 1)", n)])
        elif shape == "measure":
            step = recur(scope, [w.say("(({0} minus ({0} modulo 2)) divided by 2)", n)])
        elif shape == "parameter":
            test = w.say("{0} is at least 4 and also {1} is greater than 0", n, m)
            step = recur(scope, [w.say("({} minus {})", n, m), m])
        else:
            inner, outer = [n, w.say("({} minus 1)", m)], [w.say("({} minus 1)", n), "0"]
            is_spent = w.say("{} is at most 0", m)
            step = branching(w, is_spent, recur(scope, outer), recur(scope, inner))
        return branching(w, test, step, stop(scope))

    count = 1 if shape in ("constant", "measure") else 2
    return Recursion(drivers[:count], branches, n if shape == "measure" else None)


def passed_on(w, scope, parameter, parameters):
    """The next argument for a parameter: itself or another of its type, changed or not."""
    if parameter.range or parameter.name in scope.kept:
        return parameter.name
    name = w.pick([each.name for each in parameters if each.type == parameter.type])
    return name if w.chance(0.35) else changed(w, scope, name, parameter.type, 0)


def recursive_group(w):
    """One to three functions with one signature, each calling the next, and a way in."""
    others, outcome = random_parameters(w, [1, 1, 2])
    others += [Field(w.local_name(), each.type) for each in w.some(others, 0.25)]
    variables = variables_in([parameter.type for parameter in others])
    shapes = [sequence_recursion, sequence_recursion, tree_recursion, number_recursion]
    recursion = w.pick([*shapes, number_recursion])(w, variables)
    parameters = recursion.drivers + others
    names = [w.declared_name("Loop", "Цикл") for _ in range(w.pick([1, 1, 2, 2, 3]))]
    scope = in_loop(function_scope(parameters, 700))
    depth = 1 if len(names) < 3 else 0

    def step(callee, scope, drivers):
        arguments = drivers + [passed_on(w, scope, each, others) for each in others]
        call = f"({callee}{arguments_text(w, arguments)})"
        if w.chance(0.55):
            return [call]
        name = w.local_name()
        lines, scope = let(w, scope, name, outcome, [call])
        return [*lines, changed(w, scope, name, outcome, 0)]

    def body(callee):
        def recur(at, drivers):
            at = at._replace(kept=(*at.kept, *drivers, *[each.name for each in recursion.drivers]))
            return block(w, at, depth, lambda inner: step(callee, inner, drivers))

        measure = [w.say("decreases {}", recursion.measure)] if recursion.measure else []
        branches = recursion.branches(scope, ending_in(w, outcome, 1, is_known=True), recur)
        return measure + contracts(w, scope, outcome) + branches

    bodies = [body(callee) for callee in names[1:] + names[:1]]
    function = signature_of(w, names[0], scope, parameters, outcome)
    is_plain = w.chance(0.6)
    declared = [each._replace(range=None) if is_plain else each for each in recursion.drivers]
    for name, lines in zip(names, bodies, strict=True):
        write_function(w, function._replace(name=name, parameters=declared + others), lines)
    return way_into(w, function, recursion.drivers)


def way_into(w, function, drivers):
    """Other functions reach a group through one that shortens the lists and strings it walks."""
    shorteners = {"list": "Few", "string": "Clip"}
    if drivers[0].type.kind not in shorteners:
        w.functions.append(function)
        return function
    arguments = [
        helper(w, shorteners[each.type.kind], each.name) if each in drivers else each.name
        for each in function.parameters
    ]
    entry = function._replace(name=w.declared_name("Start", "Начало"))
    write_function(w, entry, [function.name + arguments_text(w, arguments)])
    w.functions.append(entry)
    return entry


def probe_function(w, called):
    parameters = [Field(w.local_name(), NUMBER), Field(w.local_name(), STRING)]
    scope, lines = function_scope(parameters, 4000), []
    for type_ in w.random.sample(w.palette[4:], 2):
        more, scope = let(w, scope, w.local_name(), type_, [construction(w, scope, type_, 2)])
        changes, scope = sharing(w, scope, 1)
        lines += more + changes
    for function in called:
        more, scope = statements(w, scope, w.pick([1, 2]), 2)
        bindings = {}
        call = call_of(w, scope, function, bindings, 1)
        last, scope = let(w, scope, w.local_name(), substitute(function.outcome, bindings), [call])
        lines += more + last
    more, scope = statements(w, scope, 2, 2)
    # A local that is left out has its last use earlier, where it may be changed in place.
    seen = w.some([Field(name, type_) for name, type_ in scope.locals.items()], 0.7) or parameters
    report = Declaration(w.declared_name("Report", "Отчёт"), (), True)
    report.constructors.append(Constructor(report.name, seen))
    write_declaration(w, report)
    result = w.say("record {} with {}", report.name, ", ".join(field.name for field in seen))
    function = signature_of(w, w.declared_name("Probe", "Проба"), scope, parameters, Type(report))
    write_function(w, function, [*lines, *more, result])
    return function.name
