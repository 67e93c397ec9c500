"""Numbers as text, by the rules of `to text`."""

from decimal import Decimal
from math import copysign, isinf, isnan


def number_text(number: float) -> str:
    if isnan(number):
        return "NaN"
    if number < 0:
        return "-" + number_text(-number)
    if isinf(number):
        return "Infinity"
    if number < 1e15 and number == int(number):
        return str(int(number))
    shortest = Decimal(repr(number)).normalize()
    digits, point = "".join(map(str, shortest.as_tuple().digits)), shortest.adjusted() + 1
    if len(digits) <= point <= 21:
        return digits + "0" * (point - len(digits))
    if 0 < point <= 21:
        return f"{digits[:point]}.{digits[point:]}"
    if -6 < point <= 0:
        return "0." + "0" * -point + digits
    return f"{digits[0]}{'.' if digits[1:] else ''}{digits[1:]}e{point - 1:+}"


def exact_number_text(number: float) -> str:
    """As `number_text`, but negative zero keeps its sign."""
    return "-0" if number == 0 and copysign(1, number) < 0 else number_text(number)
