"""Search a table once for a key that is read and then put.

«Get», «Get or», «Has» and «Put» each find the key's slot and pass it to a helper. Their caller
makes those two calls itself, and so can keep the slot. As in `vacancies`, a blank then stands for
the old value while the new one is made.
"""

from flang.check.precomputed import own_nodes
from flang.check.typed import Call, Expr, Function, library_name, subexpressions
from flang.lower.builder import Builder, TableProbe, World, as_atom, as_local, read_field
from flang.lower.checks import invoke
from flang.lower.lowered import Term, Use
from flang.lower.shapes import NUMBER_SHAPE
from flang.lower.specialiser import expr_shape
from flang.lower.vacancies import MAX_REACH, close_vacancy, open_vacancy, vacancy_statements

KEYS_FIELD, SLOTS_FIELD = 0, 2
PROBING = ("Tables.Get", "Tables.Get or", "Tables.Has", "Tables.Put")


def is_probing(world: World, function: Function) -> bool:
    return isinstance(function.body, Call) and library_name(world.origins, function) in PROBING


def probing_call(
    world: World, builder: Builder, body: Expr, is_tail: bool, operands: list[Term]
) -> Term:
    """The body passes the table, its slot, and the last few of the other operands."""
    arguments, helper = subexpressions(body), callees_of([body])[0]
    table = Use(operands[0].shape, as_local(builder, operands[0]))
    key = as_atom(builder, "", operands[1])
    others = [table, key, *operands[2:]][len(operands) - len(arguments) + 2 :]
    earlier = [x for x in builder.probes[-MAX_REACH:] if x.table == table and x.key == key]
    if earlier:
        slot = earlier[0].slot
        for replacer in replacers(world, helper):
            table = vacated_table(world, builder, replacer, table, slot, others[-1].shape)
    else:
        slot = searched(world, builder, callees_of(arguments)[0], is_tail, table, key)
    return invoke(world, builder, expr_shape(body), helper, is_tail, [table, slot, *others])


def callees_of(exprs: list[Expr]) -> list[int]:
    return [each.callee for each in exprs if isinstance(each, Call)]


def searched(
    world: World, builder: Builder, search: int, is_tail: bool, table: Use, key: Term
) -> Use:
    fields = [read_field(world, builder, table.local, at) for at in (KEYS_FIELD, SLOTS_FIELD)]
    call = invoke(world, builder, NUMBER_SHAPE, search, is_tail, [*fields, key])
    slot = Use(NUMBER_SHAPE, as_local(builder, call))
    builder.probes.append(TableProbe(table, key, slot))
    return slot


def replacers(world: World, helper: int) -> list[int]:
    """«Replace value», if this is the helper of «Put»."""
    callees = callees_of(own_nodes([], [world.functions[helper].body]))
    return [each for each in callees if world.functions[each].name == "Replace value"]


def vacated_table(
    world: World, builder: Builder, replacer: int, table: Use, slot: Use, shape: int
) -> Use:
    free = vacancy_statements(world, builder, table, slot.local, shape)
    if not free:
        return table
    blank = open_vacancy(builder, free, shape)
    call = invoke(world, builder, table.shape, replacer, True, [table, slot, blank])
    return close_vacancy(builder, free, call)
