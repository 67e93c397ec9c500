"""What a place in a random function can see, and how much work it can still afford."""

from collections import namedtuple

from .random_types import fields_of, is_named, list_of, random_type

LOOP_LENGTH = 4

HELPERS = {
    "Clip": """total function {} accepts s: string returns string
  if length s is at most 9 then s else substring s from 1 to 9""",
    "Few": """total function {} of «T» accepts xs: list «T» returns list «T»
  if length xs is at most 4 then xs else [item 1 in xs, item 3 in xs, item (length xs) in xs]""",
}

Signature = namedtuple("Signature", "name variables parameters outcome cost is_total applies")

# `weight` is how often an expression may run in one call, and `kept` names must not be shadowed.
Scope = namedtuple("Scope", "frame locals weight kept", defaults=[1, ()])


class Frame:
    """What is known of the function being written. `cost` estimates the work of one call."""

    def __init__(self, variables, budget, new_function, is_constant=False):
        self.variables = variables
        self.budget = budget
        self.new_function = new_function
        self.is_constant = is_constant
        self.cost = 1
        self.is_total = True
        self.applies = False


def bind(scope, name, type_):
    return scope._replace(locals={**scope.locals, name: type_})


def in_loop(scope):
    return scope._replace(weight=scope.weight * LOOP_LENGTH)


def affords(scope, cost):
    return scope.frame.cost + scope.weight * cost <= scope.frame.budget


def helper(w, name, argument):
    if name not in w.helpers:
        w.helpers[name] = w.declared_name(name, name)
        w.declare(w.say(HELPERS[name], w.helpers[name]))
    return w.say("({} of {})", w.helpers[name], argument)


def places(scope):
    """The locals and their fields, each with its type."""
    found = list(scope.locals.items())
    for name, type_ in scope.locals.items():
        if is_named(type_) and len(type_.kind.constructors) == 1:
            fields = fields_of(type_, type_.kind.constructors[0])
            found += [(f"{name}.{each.name}", each.type) for each in fields if not each.is_optional]
    return found


def nearby_type(w, scope, is_wanted=lambda _: True, default=None):
    """Usually the type of something in scope."""
    found = [type_ for _, type_ in places(scope) if is_wanted(type_)]
    if found and w.chance(0.8):
        return w.pick(found)
    return default or random_type(w, scope.frame.variables)


def nearby_list(w, scope):
    return nearby_type(w, scope, lambda type_: type_.kind == "list", list_of(w.pick(w.palette)))
