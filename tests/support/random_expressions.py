"""Random expressions of a wanted type. Each is one operand, so it can stand anywhere.

Locals are used often and more than once, which is what tests reference counts. Forms that can
fail are mostly guarded, since a failure hides the rest of its call. Text grows by a bounded amount
at each step, and loops are short.
"""

from .random_scopes import affords, bind, helper, in_loop, nearby_list, nearby_type, places
from .random_types import (
    BOOLEAN,
    NULL,
    NUMBER,
    NUMBER_OUTCOME,
    SCALARS,
    STRING,
    Type,
    arguments_text,
    fields_of,
    function_type,
    is_named,
    is_record,
    list_of,
    match_type,
    mentions,
    substitute,
    table_of,
    variables_in,
)

NUMBERS = ["0", "1", "2", "3", "5", "7", "-1", "-0", "-4", "0.5", "0.1", "2.5", "100"]
NUMBERS += ["1e21", "1e-7", "1e300", "9007199254740992"]
STRINGS = [
    *['""', '"a"', '"oak"', '"a,b,,c"', '"12"', '" -0 "', '"1e999"', "'x'", '"мир 🌍"', '"ёж"'],
    *['"日本語"', r'"e\u0301"', r'"\u0000z"', r'"\"%s\\??/"', r'"\n\t"', r'"\u202e*/"'],
    '"a text that is too long to be stored in place"',
]
ARITHMETIC = ["plus", "plus", "minus", "times", "divided by", "modulo", "percent of"]
ORDERINGS = ["is greater than", "is less than", "is at least", "is at most"]
RISK = 0.02  # How often a form that can fail is left unguarded.


def expression(w, scope, type_, depth, is_known=False):
    """`is_known` says that the place fixes the type, so the text need not."""
    scope.frame.cost += scope.weight
    found = [text for text, each in places(scope) if each == type_]
    if found and w.chance(0.9 if depth <= 0 else 0.7 if type_ in scope.frame.variables else 0.2):
        return w.pick(found[-4:] if w.chance(0.5) else found)
    if depth <= 0:
        return construction(w, scope, type_, 0, is_known or scope.frame.is_constant)
    for _ in range(3):
        form = w.pick([own_form] * 7 + [call] * 4 + GENERAL_FORMS)
        if text := form(w, scope, type_, depth - 1):
            return text
    return construction(w, scope, type_, depth - 1, is_known)


def fill(w, scope, depth, template, *types):
    return w.say(template, *[expression(w, scope, type_, depth) for type_ in types])


def with_local(w, value, template, *parts):
    """The template with `value` bound to a new local, which is its hole 0."""
    name = w.local_name()
    return w.say("(let {} equals {} {})", name, value, w.say(template, name, *parts))


def field_value(w, scope, field, depth, is_known):
    if field.range is None:
        return expression(w, scope, field.type, depth, is_known)
    if scope.frame.is_constant or w.chance(0.5):
        return w.pick(["0", "1", "2", "3", "4", "-0"])
    if w.chance(RISK * 3):
        return fill(w, scope, depth, "({} plus 0)", NUMBER)
    measured = nearby_list(w, scope) if depth > 0 else STRING
    return w.say("((length {}) modulo 5)", expression(w, scope, measured, depth - 1))


def inits_text(w, scope, owner, fields, depth):
    """The fields of `owner` in any order, those that are optional being sometimes absent."""
    written = []
    for field in w.random.sample(fields, len(fields)):
        is_known = field.type not in owner.parts
        if field.is_optional and (w.chance(0.4) or (depth <= 0 and field.type == owner)):
            written += w.some([w.say("{} equal to null", field.name)], 0.5)
        elif scope.locals.get(field.name) == field.type and not field.range:
            written.append(field.name)
        else:
            inner = depth - 1 if mentions(field.type, owner.kind) else min(depth, 1)
            value = field_value(w, scope, field, inner, is_known)
            written.append(w.say("{} equal to {}", field.name, value))
    return w.say(" with {}", ", ".join(written)) if written else ""


def construction(w, scope, type_, depth, is_known=False):
    if type_ in SCALARS:
        texts = {NUMBER: NUMBERS, STRING: STRINGS, BOOLEAN: [w.say("true"), w.say("false")]}
        return w.pick(texts.get(type_, [w.say("null")]))
    if type_.kind == "function":
        return function_value(w, scope, type_, depth)[0]
    if type_.kind == "table":
        return fill(w, scope, depth, "(«Put» of «Empty table» and {} and {})", STRING, *type_.parts)
    if type_.kind == "list":
        return listing(w, scope, type_.parts[0], depth, is_known)
    if not is_named(type_):
        return w.pick([name for name, each in scope.locals.items() if each == type_])
    constructors = type_.kind.constructors
    is_simple = not any(mentions(f.type, type_.kind) for c in constructors for f in c.fields)
    constructor = w.pick(constructors) if depth > 0 or is_simple else constructors[0]
    text = constructed(w, scope, type_, constructor, depth)
    if type_.parts and not constructor.fields and not is_known:
        other = constructed(w, scope, type_, constructors[-1], 0)
        return w.say("(if {} then {} else {})", expression(w, scope, BOOLEAN, 0), text, other)
    return text


def constructed(w, scope, type_, constructor, depth):
    inits = inits_text(w, scope, type_, fields_of(type_, constructor), depth)
    return w.say("(record {}{})" if is_record(type_) else "(variant {}{})", constructor.name, inits)


def listing(w, scope, element, depth, is_known):
    count = w.pick([0, 1, 2, 2, 3] if element in SCALARS or depth > 0 else [0, 1])
    if is_known and (count == 0 or (depth <= 0 and is_named(element))):
        return w.say(w.pick(["[]", "(empty list)"]))
    items = ", ".join(expression(w, scope, element, depth - 1) for _ in range(count or 1))
    if count == 0 and not scope.frame.is_constant:
        return w.say("(tail [{}])", items)
    return w.say("(list of {})" if w.chance(0.1) else "[{}]", items)


def function_value(w, scope, type_, depth):
    """A tag of this type, and the function that it names."""
    wanted = type_.parts[:-1]
    fitting = []
    for function in w.functions:
        remaining = function.parameters[-len(wanted) :]
        declared = function_type([each.type for each in remaining], function.outcome)
        bindings = {}
        is_plain = function.cost <= 60 and not any(each.range for each in remaining)
        captured = function.parameters[: -len(wanted)]
        is_plain = is_plain and all(each.type in SCALARS for each in captured)
        is_fitting = is_plain and match_type(declared, type_, bindings)
        if is_fitting and len(bindings) == len(function.variables):
            fitting.append((function, captured))
    if fitting and w.chance(0.7):
        function, captured = w.pick(fitting)
    else:
        data = [each for each in scope.locals.values() if each.kind != "function"]
        extras = [*variables_in([type_]), *w.some(data[-2:], 0.5)]
        extras += [each for each in variables_in(extras) if each not in extras]
        function, captured = scope.frame.new_function(w, type_, extras, depth)
    inits = [
        w.say("{} equal to {}", each.name, field_value(w, scope, each, 0, False))
        for each in captured
    ]
    captures = w.say(" with {}", ", ".join(inits)) if inits else ""
    return w.say("(function {}{})", function.name, captures), function


def call_of(w, scope, function, bindings, depth):
    frame = scope.frame
    frame.cost += scope.weight * function.cost
    frame.is_total &= function.is_total
    for variable in function.variables:
        if variable not in bindings:
            bindings[variable] = nearby_type(w, scope)
    arguments = []
    for parameter in function.parameters:
        type_ = substitute(parameter.type, bindings)
        if function.applies and parameter.type.kind == "function":
            text, passed = function_value(w, scope, type_, depth)
            frame.is_total &= passed.is_total and not passed.applies
        else:
            text = field_value(w, scope, parameter._replace(type=type_), depth, not bindings)
        arguments.append(text)
    return f"({function.name}{arguments_text(w, arguments)})"


def call(w, scope, type_, depth):
    for function in w.random.sample(w.functions, len(w.functions)):
        bindings = {}
        if affords(scope, function.cost) and match_type(function.outcome, type_, bindings):
            return call_of(w, scope, function, bindings, min(depth, 1))
    return None


def application(w, scope, type_, depth):
    frame = scope.frame
    found = [(text, each) for text, each in places(scope) if each.kind == "function"]
    found = [(text, each) for text, each in found if each.parts[-1] == type_]
    if not affords(scope, 60) or not (found or w.chance(0.3)):
        return None
    frame.cost += scope.weight * 60
    if found:
        target, applied = w.pick(found)
        frame.applies = True
        frame.is_total &= target in scope.kept  # Only a parameter's tags are known.
    else:
        applied = function_type([nearby_type(w, scope, lambda t: t in SCALARS, STRING)], type_)
        target, function = function_value(w, scope, applied, depth)
        frame.is_total &= function.is_total and not function.applies
    frame.is_total &= all(each.kind != "function" for each in applied.parts[:-1])
    arguments = [expression(w, scope, each, min(depth, 1)) for each in applied.parts[:-1]]
    return f"({target}{arguments_text(w, arguments)})"


def choice(w, scope, type_, depth):
    return fill(w, scope, depth, "(if {} then {} else {})", BOOLEAN, type_, type_)


def field_read(w, scope, type_, depth):
    """A field of a value that is not a local, and so may be freed by the read."""
    owners = [each for each in [*scope.locals.values(), *w.palette] if is_record(each)]
    found = [
        (owner, field)
        for owner in owners
        for field in fields_of(owner, owner.kind.constructors[0])
        if field.type == type_ and not field.is_optional
    ]
    if not found:
        return None
    owner, field = w.pick(found)
    form = w.pick(["({1}.{0})", "({1}.{0})", "(field {0} at {1})"])
    return w.say(form, field.name, expression(w, scope, owner, depth))


def selection_from_list(w, scope, type_, depth):
    if table_of(type_) in w.palette and w.chance(0.7):
        lookup = "(«Get or» of {} and {} and {})"
        return fill(w, scope, depth, lookup, table_of(type_), STRING, type_)
    items = expression(w, scope, list_of(type_), depth)
    if w.chance(RISK):
        return w.say(w.pick(["(head {})", "(item 2 in {})"]), items)
    taken = w.pick(["(head {0})", "(item (length {0}) in {0})"])
    default = expression(w, scope, type_, 0)
    return with_local(w, items, "(if (empty {0}) then {1} else " + taken + ")", default)


def optional_fields(scope):
    return [
        (f"{name}.{field.name}", field.type)
        for name, type_ in scope.locals.items()
        if is_record(type_)
        for field in fields_of(type_, type_.kind.constructors[0])
        if field.is_optional
    ]


def optional_read(w, scope, type_, depth):
    found = [text for text, each in optional_fields(scope) if each == type_]
    if not found or w.chance(RISK):
        return found and w.pick(found)
    default = expression(w, scope, type_, depth)
    return w.say("(if {0} equals null then {1} else {0})", w.pick(found), default)


def loop_subject(w, scope, type_, depth):
    items = expression(w, scope, type_, depth)
    return items if scope.weight == 1 and w.chance(0.6) else helper(w, "Few", items)


def fold_head(w, scope, type_, depth):
    """The text of a fold up to its body, the scope of that body, and the accumulator."""
    over, total, item = nearby_list(w, scope), w.local_name(), w.local_name()
    items, start = loop_subject(w, scope, over, depth), expression(w, scope, type_, depth)
    inner = bind(bind(in_loop(scope), item, over.parts[0]), total, type_)
    return w.say("fold {} starting with {} as {} and {}", items, start, total, item), inner, total


def fold(w, scope, type_, depth):
    if not affords(scope, 30):
        return None
    head, inner, total = fold_head(w, scope, type_, min(depth, 1))
    return f"({head} → {changed(w, inner, total, type_, depth)})"


def changed(w, scope, text, type_, depth):
    """A value made from `text`, in the ways that may reuse its memory."""
    if type_.kind == "list":
        return changed_list(w, scope, text, type_, depth)
    if type_.kind == "table":
        key, value = (expression(w, scope, each, depth) for each in (STRING, *type_.parts))
        return w.say("(«Put» of {} and {} and {})", text, key, value)
    if type_ == STRING:
        piece = w.pick(STRINGS) if w.chance(0.4) else clipped(w, scope, depth)
        return w.say("(join {} with {})", *((text, piece) if w.chance(0.75) else (piece, text)))
    if type_ == NUMBER:
        operand = expression(w, scope, NUMBER, depth)
        return w.say("({} " + w.pick(ARITHMETIC) + " {})", text, operand)
    if is_record(type_) and not text.startswith(("(", "[")):
        fields = fields_of(type_, type_.kind.constructors[0])
        inits = [
            w.say("{} equal to {}", each.name, changed_field(w, scope, text, each, depth))
            for each in w.some(fields, 0.4) or [w.pick(fields)]
        ]
        return w.say("(record {} from {} with {})", type_.kind.name, text, ", ".join(inits))
    return expression(w, scope, type_, depth + 1)


def changed_field(w, scope, base, field, depth):
    if field.is_optional and w.chance(0.5):
        return w.pick([f"{base}.{field.name}", w.say("null")])
    if field.range or field.is_optional:
        return field_value(w, scope, field, depth, False)
    return changed(w, scope, f"{base}.{field.name}", field.type, depth - 1)


def changed_list(w, scope, text, type_, depth):
    roll = w.random.random()
    if roll < 0.15:
        return with_local(w, text, "(if (empty {0}) then {0} else (tail {0}))")
    if roll < 0.25 and w.has_library:
        return with_local(w, text, "(«Slice» of {0} and 1 and ((length {0}) modulo 3))")
    item = expression(w, scope, type_.parts[0], depth)
    if roll < 0.35 and w.has_library:
        more = helper(w, "Few", expression(w, scope, type_, 0))
        return w.say("(«Concatenate» of {} and (add {} to {}))", text, item, more)
    if roll < 0.6 and w.has_library:
        replaced = "(if (empty {0}) then {0} else («Replace item» of {0} and (length {0}) and {1}))"
        return with_local(w, text, replaced, item)
    grown = w.say("(add {} to {})" if w.chance(0.6) else "(prepend {} to {})", item, text)
    return w.say("(tail {})", grown) if w.chance(0.15) else grown


def change(w, scope, type_, depth):
    if type_.kind not in ("list", "table", "string", "number") and not is_record(type_):
        return None
    return changed(w, scope, expression(w, scope, type_, depth), type_, depth - 1)


def clipped(w, scope, depth):
    return helper(w, "Clip", expression(w, scope, STRING, depth))


def template(w, scope, depth):
    holes = [clipped(w, scope, 0), expression(w, scope, w.pick([NUMBER, BOOLEAN, NULL]), depth)]
    holes = [hole.replace("\\", "\\\\").replace('"', '\\"') for hole in holes if "}" not in hole]
    pieces = [w.pick(["", "·", "$ ", "\\n"]) + "${" + hole + "}" for hole in holes]
    return w.say('(string from "{}")', "".join(pieces) + w.pick(["", "é"]))


def number_form(w, scope, depth):
    text = expression(w, scope, STRING, 0)
    forms = [
        lambda: fill(w, scope, depth, "(length {})", w.pick([STRING, nearby_list(w, scope)])),
        lambda: fill(w, scope, depth, "({} " + w.pick(ARITHMETIC) + " {})", NUMBER, NUMBER),
        lambda: w.say("({} divided by 0)", w.pick(["0", "1", "-1"])),
        lambda: w.say('(character code (join {} with "я"))', text),
        lambda: w.say("(to number {})", text) if w.chance(RISK * 3) else None,
        lambda: w.say("(to number (to text (length {})))", text),
    ]
    return w.pick(forms + forms[:2])()


def string_form(w, scope, depth):
    text = expression(w, scope, STRING, depth)
    inside = '(substring (join "øø" with {0}) from 2 to (length {0} plus 1))'
    variables = scope.frame.variables
    optional = [read for read, type_ in optional_fields(scope) if type_ in SCALARS]
    forms = [
        lambda: fill(w, scope, depth, "(to text {})", w.pick([*SCALARS, NUMBER, NUMBER])),
        lambda: optional and w.say("(to text {})", w.pick(optional)),
        lambda: template(w, scope, depth),
        lambda: variables and w.chance(0.3) and fill(w, scope, 0, "(to text {})", variables[0]),
        lambda: helper(
            w, "Clip", fill(w, scope, depth, "(join {} by {})", list_of(STRING), STRING)
        ),
        lambda: with_local(w, text, "(if (empty {0}) then {0} else (char (length {0}) in {0}))"),
        lambda: w.say('(substring (join {} with "юz") from 2 to 2)', text),
        lambda: with_local(w, text, inside),
        lambda: w.say("(character by code ((length {}) plus {}))", text, w.pick([0, 1040, 127744])),
        lambda: w.say("(hash256 {})", text) if w.chance(0.3) else None,
    ]
    return w.pick(forms)()


def boolean_form(w, scope, depth):
    some, items = nearby_type(w, scope), nearby_list(w, scope)
    forms = [
        ("({} equals {})", some, some),
        ("({} is not equal to {})", some, some),
        ("({} " + w.pick(ORDERINGS) + " {})", NUMBER, NUMBER),
        ("({} " + w.pick(["and also", "or"]) + " {})", BOOLEAN, BOOLEAN),
        ("(not {})", BOOLEAN),
        ("(empty {})", w.pick([STRING, items])),
        ("({} contains {})", items, *items.parts),
        ("({} " + w.pick(["contains", "begins with"]) + " {})", STRING, STRING),
    ]
    if w.chance(0.05):
        return fill(w, scope, depth, "({} not decreases)", list_of(NUMBER))
    if is_named(some) and not is_record(some) and w.chance(0.5):
        subject = expression(w, scope, some, depth)
        return w.say("({} is variant {})", subject, w.pick(some.kind.constructors).name)
    return fill(w, scope, depth, *w.pick(forms))


def list_form(w, scope, type_, depth):
    item, element = w.local_name(), type_.parts[0]
    if element == STRING and w.chance(0.3):
        split = w.pick(['(split {} by ",")', '(split {} by "a")', "(decompose {} into characters)"])
        return w.say(split, clipped(w, scope, depth))
    if w.has_library and table_of(element) in w.palette and w.chance(0.5):
        return fill(w, scope, depth, "(«Values» of {})", table_of(element))
    if not affords(scope, 20):
        return None
    is_filter = w.chance(0.4)
    over = type_ if is_filter or w.chance(0.4) else nearby_list(w, scope)
    items, inner = loop_subject(w, scope, over, depth), bind(in_loop(scope), item, over.parts[0])
    if is_filter:
        test = expression(w, inner, BOOLEAN, depth + 1)
        return w.say("(filter {} where {} → {})", items, item, test)
    is_change = over == type_ and w.chance(0.7)
    body = (
        changed(w, inner, item, element, 0) if is_change else expression(w, inner, element, depth)
    )
    return w.say("(map {} as {} → {})", items, item, body)


def own_form(w, scope, type_, depth):
    """A form that only this kind of type has."""
    forms = {NUMBER: number_form, STRING: string_form, BOOLEAN: boolean_form}
    if type_ in forms:
        return forms[type_](w, scope, depth)
    if type_ == Type(NUMBER_OUTCOME):
        return fill(w, scope, depth, "(to number or failure {})", STRING)
    if type_.kind == "list" and w.chance(0.6):
        return list_form(w, scope, type_, depth)
    return construction(w, scope, type_, depth + 1)


GENERAL_FORMS = [*[change] * 5, application, application, choice, selection_from_list, fold]
GENERAL_FORMS += [optional_read, optional_read, field_read]
