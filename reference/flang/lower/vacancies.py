"""Take an item out of its list while its replacement is made, so that it can change in place.

In `«Replace item» of rows and n and («Changed» of (item n in rows))` the list keeps the row shared,
and so it would be copied. A blank therefore replaces the row first, as soon as the list has been
read for the last time. No one sees the blank: the list's next use writes over it.
"""

from flang.lower.builder import Builder, World, assign, may_grow, operate
from flang.lower.contents import all_actions, operands_in, own_terms
from flang.lower.loops import effect_term, is_uncounted
from flang.lower.lowered import Action, Assign, Each, Statement, Term, Use, mentioned
from flang.lower.shapes import inner_shapes, plain_shapes

REPLACE_ITEM = "Lists.Replace item"
MAX_REACH = 24  # Statements and reads of items, so that each search takes bounded time.


def vacated(world: World, builder: Builder, items: Term, position: Term) -> Term:
    """The list whose item to replace: this one, or what is left of it with that item out."""
    if not isinstance(items, Use):
        return items
    shape = world.shapes[items.shape].parts[0]
    read = operate(world, shape, "list item", [position, items])
    item = [each.local for each in builder.lookups[-MAX_REACH:] if each.term == read]
    free = vacancy_statements(world, builder, items, item[0], shape) if item else []
    if not free:
        return items
    operands = [items, position, open_vacancy(builder, free, shape)]
    return close_vacancy(builder, free, operate(world, items.shape, REPLACE_ITEM, operands))


def vacancy_statements(
    world: World, builder: Builder, items: Use, item: int, shape: int
) -> list[Statement]:
    """Those before which to take out an item of this shape. None, if that gains nothing."""
    if "blank" not in world.offered or is_uncounted(world, shape):
        return []
    free = free_statements(world, builder, items, item)
    return free if any(may_grow(each.action) for each in free) else []


def open_vacancy(builder: Builder, free: list[Statement], shape: int) -> Term:
    """Take the `free` statements off the block, and give a blank."""
    del builder.block[-len(free) :]
    return Use(shape, assign(builder, "", effect_term(shape, "blank", "b", [])))


def close_vacancy(builder: Builder, free: list[Statement], holder: Term) -> Use:
    local = assign(builder, "", holder)
    builder.block += free
    return Use(holder.shape, local)


def free_statements(world: World, builder: Builder, items: Use, item: int) -> list[Statement]:
    """The last ones of the block, which do without the list."""
    free: list[Statement] = []
    for statement in builder.block[-MAX_REACH:]:
        is_bound = any(may_reach(world, builder, x, items, item) for x in locals_in(statement))
        is_parted = not free and is_midway(statement.action)
        free = [] if is_bound or is_parted else [*free, statement]
    return free


def is_midway(action: Action) -> bool:
    """A loop must follow its start, and a start that reuses a list the test of its count."""
    is_reuse = isinstance(action, Assign) and bool(operands_in(action.term, "list reuse"))
    return is_reuse or isinstance(action, Each)


def locals_in(statement: Statement) -> list[int]:
    actions = all_actions([statement])
    read = [local for each in actions for term in own_terms(each) for local in mentioned(term)]
    return read + [each.over for each in actions if isinstance(each, Each)]


def may_reach(world: World, builder: Builder, local: int, items: Use, item: int) -> bool:
    """Whether a local from before the item may hold the list, which would then be copied."""
    return local < item and items.shape in held_shapes(world, [], builder.locals[local].shape)


def held_shapes(world: World, found: list[int], shape: int) -> list[int]:
    if shape not in found:
        found.append(shape)
        for inner in plain_shapes(world.shapes, inner_shapes(world.shapes[shape])):
            held_shapes(world, found, inner)
    return found
