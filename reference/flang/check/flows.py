"""Summarise each function for the analysis of function values, in one walk.

A summary lists the calls and applications of a function. For each function value that it passes,
captures or returns, it gives a flow: the places that the value may come from. A flow is the same
in every instance of the function, so no instance has to walk the tree again.
"""

from dataclasses import dataclass
from enum import Enum

from flang.check.tags import side_expressions
from flang.check.typed import (
    Application,
    Binding,
    Call,
    Choice,
    Expr,
    Function,
    Literal,
    Local,
    Precomputed,
    Program,
    Selection,
    Tag,
    subexpressions,
)
from flang.check.types import FunctionType, Type
from flang.problem import Span


@dataclass(slots=True, frozen=True)
class FromParameter:
    position: int


@dataclass(slots=True, frozen=True)
class FromTag:
    tag: int


@dataclass(slots=True, frozen=True)
class FromCall:
    """The result of the call at this position in the summary."""

    call: int


@dataclass(slots=True, frozen=True)
class FromAnywhere:
    """Every tag that fits the type."""

    type: Type


FlowSource = FromParameter | FromTag | FromCall | FromAnywhere

# A flow is empty just when the value is not of a function type.
Flow = tuple[FlowSource, ...]


class CallRegion(Enum):
    """Where in its function a call stands. Contracts, examples and compile time are aside."""

    BODY = "body"
    MEASURE = "measure"
    ASIDE = "aside"


@dataclass(slots=True)
class CallSite:
    """A call by name, whose `target` is empty, or an application."""

    expr: Call | Application
    region: CallRegion
    target: Flow
    arguments: list[Flow]


@dataclass(slots=True)
class Capture:
    tag: int
    position: int
    flow: Flow


@dataclass(slots=True)
class Summary:
    """A call comes after all those that its operands use."""

    calls: list[CallSite]
    captures: list[Capture]
    outcome: Flow


@dataclass(slots=True)
class WrittenTag:
    owner: int
    span: Span
    type: Type
    callee: int
    captured: list[int]


@dataclass(slots=True)
class Survey:
    summaries: list[Summary]
    tags: list[WrittenTag]


@dataclass(slots=True)
class Tracer:
    """`locals` holds the flows of the parameters and `let` names in scope, by slot."""

    functions: list[Function]
    owner: int
    region: CallRegion
    locals: dict[int, Flow]
    calls: list[CallSite]
    captures: list[Capture]
    tags: list[WrittenTag]


def survey_program(program: Program) -> Survey:
    survey = Survey([], [])
    for owner, function in enumerate(program.functions):
        parameters: dict[int, Flow] = {
            parameter.binder.slot: (FromParameter(position),)
            for position, parameter in enumerate(function.parameters)
            if isinstance(parameter.type, FunctionType)
        }
        tracer = Tracer(program.functions, owner, CallRegion.BODY, parameters, [], [], survey.tags)
        outcome = trace_flow(tracer, function.body)
        if function.measure is not None:
            tracer.region = CallRegion.MEASURE
            trace_flow(tracer, function.measure)
        tracer.region = CallRegion.ASIDE
        trace_flows(tracer, side_expressions(program, function))
        survey.summaries.append(Summary(tracer.calls, tracer.captures, outcome))
    return survey


def trace_flows(tracer: Tracer, exprs: list[Expr]) -> list[Flow]:
    return [trace_flow(tracer, expr) for expr in exprs]


def trace_flow(tracer: Tracer, expr: Expr) -> Flow:
    is_function = type(expr.type) is FunctionType
    match expr:
        case Local():
            if is_function and expr.slot in tracer.locals:
                return tracer.locals[expr.slot]
        case Literal():
            pass
        case Call():
            arguments = trace_flows(tracer, expr.arguments)
            tracer.calls.append(CallSite(expr, tracer.region, (), arguments))
            if is_function and isinstance(tracer.functions[expr.callee].outcome, FunctionType):
                return (FromCall(len(tracer.calls) - 1),)
        case Binding():
            return trace_binding(tracer, expr)
        case Choice() | Selection() if is_function:
            branches = trace_flows(tracer, subexpressions(expr))[1:]
            return tuple(dict.fromkeys(source for flow in branches for source in flow))
        case Application():
            target = trace_flow(tracer, expr.target)
            arguments = trace_flows(tracer, expr.arguments)
            tracer.calls.append(CallSite(expr, tracer.region, target, arguments))
        case Tag():
            return trace_tag(tracer, expr)
        case Precomputed():
            region, tracer.region = tracer.region, CallRegion.ASIDE
            trace_flow(tracer, expr.value)
            tracer.region = region
        case _:
            for part in subexpressions(expr):
                trace_flow(tracer, part)
    return (FromAnywhere(expr.type),) if is_function else ()


def trace_binding(tracer: Tracer, binding: Binding) -> Flow:
    value = trace_flow(tracer, binding.value)
    if not value:
        return trace_flow(tracer, binding.body)
    tracer.locals[binding.binder.slot] = value
    flow = trace_flow(tracer, binding.body)
    del tracer.locals[binding.binder.slot]  # Another branch may give the slot to a pattern.
    return flow


def trace_tag(tracer: Tracer, expr: Tag) -> Flow:
    flows = trace_flows(tracer, subexpressions(expr))
    tag = len(tracer.tags)
    captured = [capture.position for capture in expr.captures]
    tracer.tags.append(WrittenTag(tracer.owner, expr.span, expr.type, expr.callee, captured))
    tracer.captures += [
        Capture(tag, position, flow) for position, flow in zip(captured, flows, strict=True) if flow
    ]
    return (FromTag(tag),)
