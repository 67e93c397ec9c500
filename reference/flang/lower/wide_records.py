"""Give a wide record a new local in each way of a branch.

Fields are read where their record is defined, so each way would have to give up those that only
the others read. With a local of its own, it reads just what it needs. That is safe only while the
record is quiet: kept alive past a call or a growing list, it would share what could grow in place.
"""

from dataclasses import dataclass

from flang.lower.builder import Builder, World, assign
from flang.lower.lowered import Use
from flang.lower.shapes import Sort

MAX_NARROW_FIELDS = 32


@dataclass(slots=True)
class WideRecord:
    slot: int
    term: Use


def is_wide(world: World, builder: Builder, term: Use) -> bool:
    """Of a local that the current loop defines."""
    shape = world.shapes[term.shape]
    return (
        shape.sort is Sort.RECORD
        and len(shape.cases[0].places) > MAX_NARROW_FIELDS
        and builder.locals[term.local].level == builder.level
    )


def quiet_records(world: World, builder: Builder) -> list[WideRecord]:
    return [
        WideRecord(slot, term)
        for slot in builder.quiet
        if isinstance(term := builder.slots[slot], Use) and is_wide(world, builder, term)
    ]


def rename_records(builder: Builder, records: list[WideRecord]) -> None:
    """At the start of a way."""
    builder.quiet = [each.slot for each in records]
    for each in records:
        local = assign(builder, builder.locals[each.term.local].name, each.term)
        builder.slots[each.slot] = Use(each.term.shape, local)


def restore_records(builder: Builder, records: list[WideRecord]) -> None:
    """At the end of a way."""
    for each in records:
        builder.slots[each.slot] = each.term
