"""What is known of one number: an interval, how whole it is, and its distance from a local.

Rounding keeps order, so arithmetic on the ends of intervals bounds arithmetic on doubles.
"""

import math
from dataclasses import dataclass

from flang.check.ranges import MAX_WHOLE
from flang.lower.lowered import NO_LOCAL
from flang.lower.shapes import NATURAL_SHAPE, WEIGHT_SHAPE, WHOLE_SHAPE

# Each grade says more: anything; not NaN; a safe integer; one that is not -0 either.
ANY, ORDERED, WHOLE, EXACT = range(4)
MAX_LENGTH = 2.0**32  # Also the largest offset, so that sums of offsets are exact.


@dataclass(slots=True)
class Bounds:
    """Unless it is NaN, the number is from `low` to `high`, and equals `base` plus `offset`.

    The base is a local. One that holds a list or a string stands for its length.
    """

    grade: int
    low: float
    high: float
    base: int
    offset: float


def between(grade: int, low: float, high: float) -> Bounds:
    if grade >= WHOLE and (low < -MAX_WHOLE or high > MAX_WHOLE):
        grade = ORDERED
    elif grade == WHOLE and (low > 0 or high < 0):
        grade = EXACT
    # Only code that never runs has no value to choose from.
    return Bounds(grade, low, max(low, high), NO_LOCAL, 0.0)


UNBOUNDED = between(ANY, -math.inf, math.inf)
ANY_LENGTH = between(EXACT, 0.0, MAX_LENGTH)


def exactly(value: float) -> Bounds:
    if math.isnan(value):
        return UNBOUNDED
    if value == 0 and math.copysign(1, value) < 0:
        return between(WHOLE, value, value)
    return between(EXACT if value.is_integer() else ORDERED, value, value)


def declared_bounds(shape: int) -> Bounds:
    if shape == NATURAL_SHAPE:
        return between(WHOLE, 0.0, float(MAX_WHOLE))
    if shape == WHOLE_SHAPE:
        return between(WHOLE, -float(MAX_WHOLE), float(MAX_WHOLE))
    return between(ORDERED, 0.0, math.inf) if shape == WEIGHT_SHAPE else UNBOUNDED


def based_on(bounds: Bounds, base: int, offset: float) -> Bounds:
    return Bounds(bounds.grade, bounds.low, bounds.high, base, offset)


def narrowed(bounds: Bounds, grade: int, low: float, high: float) -> Bounds:
    met = between(max(bounds.grade, grade), max(bounds.low, low), min(bounds.high, high))
    return based_on(met, bounds.base, bounds.offset)


def widest(choices: list[Bounds]) -> Bounds:
    if len(choices) < 2:
        return choices[0] if choices else UNBOUNDED
    low, high = min(each.low for each in choices), max(each.high for each in choices)
    return between(min(each.grade for each in choices), low, high)


def moved(result: Bounds, start: Bounds, distance: float) -> Bounds:
    """The result, noted to be this far from `start`."""
    offset = start.offset + distance
    if result.grade < WHOLE or start.grade < WHOLE or abs(offset) > MAX_LENGTH:
        return result
    return based_on(result, start.base, offset)


def sum_bounds(left: Bounds, right: Bounds) -> Bounds:
    if min(left.grade, right.grade) < WHOLE:
        is_weight = min(left.grade, right.grade) == ORDERED and min(left.low, right.low) >= 0
        return declared_bounds(WEIGHT_SHAPE) if is_weight else UNBOUNDED
    result = between(max(left.grade, right.grade), left.low + right.low, left.high + right.high)
    if right.low == right.high:
        return moved(result, left, right.low)
    return moved(result, right, left.low) if left.low == left.high else result


def difference_bounds(left: Bounds, right: Bounds) -> Bounds:
    if min(left.grade, right.grade) < WHOLE:
        return UNBOUNDED
    result = between(left.grade, left.low - right.high, left.high - right.low)
    return moved(result, left, -right.low) if right.low == right.high else result


def is_bounded(bounds: Bounds) -> bool:
    return bounds.grade >= ORDERED and bounds.low > -math.inf and bounds.high < math.inf


def product_bounds(left: Bounds, right: Bounds) -> Bounds:
    grade = min(left.grade, right.grade)
    if not (is_bounded(left) and is_bounded(right)):
        return UNBOUNDED
    ends = [x * y for x in (left.low, left.high) for y in (right.low, right.high)]
    # Zero times a negative number is -0.
    keeps_zero = min(left.low, right.low) >= 0 or max(left.low, right.low) > 0
    return between(grade if keeps_zero else min(grade, WHOLE), min(ends), max(ends))


def is_plain_division(left: Bounds, right: Bounds) -> bool:
    return min(left.grade, right.grade) >= WHOLE and left.low >= 0 and right.low >= 1


def remainder_bounds(left: Bounds, right: Bounds) -> Bounds:
    if is_plain_division(left, right):
        return between(left.grade, 0.0, min(left.high, right.high - 1))
    if min(left.grade, right.grade) >= WHOLE and right.low >= 1:
        return between(WHOLE, 1 - right.high, right.high - 1)
    return UNBOUNDED


def ratio_bounds(left: Bounds, right: Bounds) -> Bounds:
    if not is_plain_division(left, right):
        return UNBOUNDED
    return between(ORDERED, left.low / right.high, left.high / right.low)


def floor_bounds(bounds: Bounds, grade: int) -> Bounds:
    if bounds.grade == ANY or bounds.low < -MAX_WHOLE or bounds.high > MAX_WHOLE:
        return UNBOUNDED
    return between(grade, float(math.floor(bounds.low)), float(math.floor(bounds.high)))
