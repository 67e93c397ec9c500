"""Random blocks: chains of `let`, and the forms that need lines of their own.

A block is a list of lines. Its `finish` writes what stands at each of its ends, given the scope
there, so that a caller can put a recursive call or an observation under any number of branches.
"""

from .random_expressions import (
    NUMBERS,
    STRINGS,
    changed,
    expression,
    fold_head,
    optional_fields,
)
from .random_scopes import affords, bind, helper, nearby_type, places
from .random_types import (
    BOOLEAN,
    NUMBER,
    STRING,
    Type,
    fields_of,
    indented,
    is_named,
    is_record,
)

DEEP_NESTING, MANY_CASES = 26, 101
MONAD = """monad {0} of «T»
  return {1}
  flatten {2}

total function {1} of «T» accepts content: «T» returns {0} of «T»
  variant {3} with content

total function {2} of «T» accepts outer: {0} of ({0} of «T») returns {0} of «T»
  let {3} with content from outer else return
  content"""


def ending_in(w, type_, depth, is_known=False):
    return lambda scope: [expression(w, scope, type_, depth, is_known)]


def block(w, scope, depth, finish):
    lines, scope = statements(w, scope, w.pick([0, 1, 1, 2]) if depth > 0 else 0, depth)
    if depth > 0 and w.chance(0.5):
        return lines + w.pick([choice, match, match, destructuring])(w, scope, depth - 1, finish)
    return lines + finish(scope)


def statements(w, scope, count, depth):
    """Some `let` lines, and the scope after them."""
    lines = []
    for _ in range(count):
        form = w.pick([plain_let, plain_let, sharing, sharing, block_let, record_let, monad_let])
        more, scope = form(w, scope, depth)
        lines += more
    return lines, scope


def let(w, scope, name, type_, value):
    return [w.say("let {} equals {}", name, value[0]), *value[1:]], bind(scope, name, type_)


def plain_let(w, scope, depth):
    if w.chance(0.04):
        lines = ["two «lines»", "  ü"] * w.pick([1, 1, 20])
        return let(w, scope, w.local_name(), STRING, ['"""', *indented([*lines, '"""'])])
    type_ = nearby_type(w, scope)
    return let(w, scope, w.local_name(), type_, [expression(w, scope, type_, min(depth, 2))])


def is_changeable(type_):
    return type_.kind in ("list", "table", "string") or is_record(type_)


def sharing(w, scope, depth):
    """Change one value several times: in place of its name, or beside it under a new one."""
    found = [(text, type_) for text, type_ in places(scope) if is_changeable(type_)]
    if not found:
        return plain_let(w, scope, depth)
    records = [(text, type_) for text, type_ in found if is_record(type_)]
    source, type_ = w.pick(records if records and w.chance(0.5) else found)
    lines = []
    for _ in range(w.pick([1, 2, 3])):
        may_shadow = source in scope.locals and source not in scope.kept
        name = source if may_shadow and w.chance(0.4) else w.local_name()
        more, scope = let(w, scope, name, type_, [changed(w, scope, source, type_, w.pick([0, 1]))])
        lines += more
        source = w.pick([source, name])
    return lines, scope


def block_let(w, scope, depth):
    """A value that is a block, so that its branches must join again."""
    type_ = nearby_type(w, scope)
    if w.chance(0.04):
        value = w.pick([long_match, deep_choice])(w, scope, ending_in(w, type_, 0))
    elif affords(scope, 60) and w.chance(0.5):
        head, inner, total = fold_head(w, scope, type_, 0)
        body = block(w, inner, depth - 1, lambda at: [changed(w, at, total, type_, 0)])
        value = [head, *indented(body)]
    else:
        value = w.pick([match, match, choice])(w, scope, depth - 2, ending_in(w, type_, 1))
    return let(w, scope, w.local_name(), type_, value)


def binds_text(w, scope, fields):
    """Bind these fields, some under their own names."""
    written = []
    for field in fields:
        name = field.name if field.name not in scope.locals and w.chance(0.4) else w.local_name()
        written.append(name if name == field.name else w.say("{} as {}", field.name, name))
        scope = bind(scope, name, field.type)
    return ", ".join(written), scope


def record_let(w, scope, depth):
    type_ = nearby_type(w, scope, is_record)
    fields = fields_of(type_, type_.kind.constructors[0]) if is_record(type_) else []
    fields = w.some([field for field in fields if not field.is_optional], 0.7)
    if not fields:
        return plain_let(w, scope, depth)
    value = expression(w, scope, type_, 1)
    binds, scope = binds_text(w, scope, fields)
    return [w.say("let {} from {}", binds, value)], scope


def monad_let(w, scope, depth):
    if w.chance(0.7):
        return sharing(w, scope, depth)
    if "monad" not in w.helpers:
        names = [w.declared_name("Wrap", "Обернуть"), w.declared_name("Flatten", "Развернуть")]
        w.helpers["monad"] = names[0]
        w.declare(w.say(MONAD, w.maybe.name, *names, w.maybe.constructors[1].name))
    lines, inner = [], scope
    for _ in range(w.pick([1, 2])):
        type_ = nearby_type(w, scope)
        value = expression(w, inner, Type(w.maybe, (type_,)), 1)
        more, inner = let(w, inner, w.local_name(), type_, [value])
        lines += more
    type_ = nearby_type(w, inner)
    lines.append(w.say("return {}", expression(w, inner, type_, 1)))
    value = [w.say("in monad {}", w.maybe.name), *indented(lines)]
    return let(w, scope, w.local_name(), Type(w.maybe, (type_,)), value)


def branching(w, test, taken, otherwise):
    arms = [w.say("then"), *indented(taken), w.say("else"), *indented(otherwise)]
    return [w.say("if {}", test), *indented(arms)]


def choice(w, scope, depth, finish):
    test = expression(w, scope, BOOLEAN, 2)
    return branching(w, test, block(w, scope, depth, finish), block(w, scope, depth - 1, finish))


def deep_choice(w, scope, finish):
    """Branches nested so deeply that the printer must flatten them."""
    lines = block(w, scope, 2, finish)
    for _ in range(DEEP_NESTING):
        test = w.say("{} or {}", expression(w, scope, BOOLEAN, 0), w.say("true"))
        lines = branching(w, test, lines, finish(scope))
    return lines


def long_match(w, scope, finish):
    """So many cases that the printer must not chain them."""
    bodies = [finish(scope) for _ in range(3)]
    cases = [(str(number), w.pick(bodies)) for number in range(MANY_CASES)]
    subject = w.say("length {}", expression(w, scope, STRING, 1))
    return match_lines(w, subject, [*cases, (w.say("any"), finish(scope))])


def variant_pattern(w, scope, type_, constructor, share=0.75):
    binds, scope = binds_text(w, scope, w.some(fields_of(type_, constructor), share))
    return (w.say("{} with {}", constructor.name, binds) if binds else constructor.name), scope


def sequence_patterns(w, scope, type_):
    """The empty pattern and the other one, each with its scope, and the name of the rest."""
    front, rest = w.local_name(), w.local_name()
    inner = bind(bind(scope, front, type_.parts[0] if type_.parts else STRING), rest, type_)
    return [(w.say("empty"), scope), (w.say("head {} and tail {}", front, rest), inner)], rest


def any_pattern(w, scope, type_):
    name = w.local_name()
    return (name, bind(scope, name, type_)) if w.chance(0.5) else (w.say("any"), scope)


def patterns_for(w, scope, type_):
    """Patterns that cover a type, each with its scope."""
    if type_.kind == "list" or (type_ == STRING and w.chance(0.6)):
        return w.random.sample(sequence_patterns(w, scope, type_)[0], 2)
    if type_ == BOOLEAN:
        return [(w.say("false"), scope), (w.say("true"), scope)]
    if type_ in (NUMBER, STRING):
        literals = w.random.sample(NUMBERS if type_ == NUMBER else STRINGS, w.pick([1, 2]))
        return [(w.say(" or ").join(literals), scope), any_pattern(w, scope, type_)]
    if not is_named(type_) or is_record(type_):
        return [any_pattern(w, scope, type_)]
    constructors = w.random.sample(type_.kind.constructors, len(type_.kind.constructors))
    patterns = [variant_pattern(w, scope, type_, each) for each in constructors[:2]]
    if others := [each.name for each in constructors[2:]]:
        either = (w.say(" or ").join(others), scope)
        patterns.append(either if w.chance(0.5) else any_pattern(w, scope, type_))
    return patterns


def match_lines(w, subject, cases):
    lines = [line for text, body in cases for line in [w.say("case {}", text), *indented(body)]]
    return [w.say("match {}", subject), *indented(lines)]


def is_sum(type_):
    return is_named(type_) and not is_record(type_)


def match(w, scope, depth, finish):
    if (optional := optional_fields(scope)) and w.chance(0.3):
        subject, type_ = w.pick(optional)
        patterns = [(w.say("null"), scope), *patterns_for(w, scope, type_)]
    else:
        type_ = nearby_type(w, scope, lambda each: is_sum(each) or each.kind in ("list", "string"))
        subject, patterns = expression(w, scope, type_, 1), patterns_for(w, scope, type_)
        if type_ == STRING and w.chance(0.3):
            subject = helper(w, "Clip", subject)
    cases = [
        (text, block(w, inner, depth - position, finish))
        for position, (text, inner) in enumerate(patterns)
    ]
    return match_lines(w, subject, cases)


def destructuring(w, scope, depth, finish):
    type_ = nearby_type(w, scope, is_sum)
    constructors = (
        [each for each in type_.kind.constructors if each.fields] if is_sum(type_) else []
    )
    if not constructors:
        return match(w, scope, depth, finish)
    value = expression(w, scope, type_, 1)
    pattern, inner = variant_pattern(w, scope, type_, w.pick(constructors), share=1)
    otherwise = indented([w.say("else"), *indented(finish(scope))])
    return [w.say("let {} from {}", pattern, value), *otherwise, *block(w, inner, depth, finish)]
