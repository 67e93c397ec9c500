"""Insert the reference counting (after Perceus: Reinking, Xie, de Moura and Leijen 2021).

A field, item or slice is borrowed from its holder for as long as the holder lives, and costs no
count. When an owned value ends, whatever still lives inside it gets a reference of its own, by
inheriting the holder's where it can. So whether a local is owned follows from which locals are
alive, and the ways of a branch always agree.
"""

from dataclasses import dataclass, replace

from flang.lower.borrow import infer_owned, is_slice, lender_of
from flang.lower.husks import HUSK, REFILL, is_operation, stores_of, term_position
from flang.lower.layout import Layout
from flang.lower.lowered import (
    NO_LOCAL,
    Action,
    Again,
    Assign,
    Branch,
    Constant,
    Count,
    Dismantle,
    Each,
    Immediate,
    Invoke,
    Leave,
    Make,
    Operate,
    Part,
    Perform,
    Recount,
    Register,
    Release,
    Retain,
    Routine,
    Shared,
    Statement,
    Term,
    Unshare,
    Unused,
    Use,
    Vacate,
    Way,
    Yield,
    without,
)
from flang.lower.nests import build_nests
from flang.lower.operations import Nature, Operation, consumes
from flang.lower.reuse import reuse_cells

EXTEND = Operation("extend", Nature.EFFECT, "ob")  # A `join parts` that grows its first part.


@dataclass(slots=True)
class Signatures:
    """By shape, and by routine and local."""

    is_counted: list[bool]
    is_owned: list[list[bool]]


@dataclass(slots=True)
class Ledger:
    """Only counted locals are ever alive. `loans` has what the open blocks borrowed from each.

    `keepers` are like `lenders`, but pass over those that had ended by the time of the loan.
    `husks` has the positions that each leaves out. One that holds a reference has a cell of its
    own, with blanks there. `yields_lent` is whether the open branch only borrows its value.
    """

    current: int
    locals: list[Register]
    is_alive: list[bool]
    is_lent: list[bool]
    lenders: list[int]
    keepers: list[int]
    loans: list[list[Assign]]
    husks: dict[int, list[int]]
    yields_lent: bool
    counts: list[Count]
    block: list[Statement]


def own_routines(routines: list[Routine], layouts: list[Layout]) -> list[Routine]:
    is_counted = [layout.tests > 0 for layout in layouts]
    signatures = Signatures(is_counted, infer_owned(routines, layouts))
    return [
        build_nests(layouts, at, reuse_cells(layouts, own_routine(signatures, at, routine)))
        for at, routine in enumerate(routines)
    ]


def own_routine(signatures: Signatures, position: int, routine: Routine) -> Routine:
    size = len(routine.locals)
    loans: list[list[Assign]] = [[] for _ in range(size)]
    ledger = Ledger(
        position,
        list(routine.locals),
        [False] * size,
        [False] * size,
        [NO_LOCAL] * size,
        [NO_LOCAL] * size,
        loans,
        {},
        False,
        [],
        [],
    )
    for local, is_owned in enumerate(signatures.is_owned[position][: routine.arity]):
        open_account(signatures, ledger, local, not is_owned)
    block = own_block(signatures, ledger, [], routine.block)
    return replace(routine, locals=ledger.locals, block=block, is_lent=ledger.is_lent)


def open_account(signatures: Signatures, ledger: Ledger, local: int, is_lent: bool) -> None:
    ledger.is_alive[local] = signatures.is_counted[ledger.locals[local].shape]
    ledger.is_lent[local] = is_lent


def holds_reference(ledger: Ledger, local: int) -> bool:
    if not ledger.is_alive[local] or ledger.is_lent[local]:
        return False
    keeper = ledger.keepers[local]
    while keeper != NO_LOCAL and not ledger.is_alive[keeper]:
        keeper = ledger.keepers[keeper]
    return keeper == NO_LOCAL


def survivors(ledger: Ledger, local: int) -> list[int]:
    """The outermost locals that are alive, among this one and those borrowed from it."""
    if ledger.is_alive[local]:
        return [local]
    return [each for loan in ledger.loans[local] for each in survivors(ledger, loan.local)]


def retain_all(ledger: Ledger, locals_: list[int]) -> None:
    for local in locals_:
        ledger.counts.append(Retain(local))
        if local in ledger.husks:
            open_husk(ledger, local, [])


def open_husk(ledger: Ledger, husk: int, kept: list[int]) -> None:
    ledger.counts += [Unshare(husk), Vacate(husk, ledger.husks[husk], kept)]


def standing_loans(ledger: Ledger, local: int) -> list[Assign]:
    """Those in which something lives. The fields of a husk that has ended are the record's."""
    standing = []
    for loan in ledger.loans[local]:
        if not ledger.is_alive[loan.local] and is_operation(loan.term, HUSK):
            standing += standing_loans(ledger, loan.local)
        elif survivors(ledger, loan.local):
            standing.append(loan)
    return standing


def release(ledger: Ledger, local: int) -> None:
    """Give up the reference of a local that is no longer alive.

    It goes to a slice or a husk if there is one. The fields of one case inherit theirs.
    """
    heirs, case, whole = [], 0, NO_LOCAL
    kept: dict[int, None] = {}
    for loan in standing_loans(ledger, local):
        term = loan.term
        if isinstance(term, Part) and (not kept or term.case == case) and term.position not in kept:
            case = term.case
            kept[term.position] = None
            heirs.append(loan.local)
        elif is_slice(term) and whole == NO_LOCAL:
            whole = loan.local
            heirs.append(loan.local)
        else:
            retain_all(ledger, survivors(ledger, loan.local))
    if whole in ledger.husks:
        open_husk(ledger, whole, list(kept))
    elif whole == NO_LOCAL:
        ledger.counts.append(Dismantle(local, case, list(kept), False) if kept else Release(local))
    for heir in heirs:
        if not ledger.is_alive[heir]:
            release(ledger, heir)


def end_locals(ledger: Ledger, ending: list[int]) -> None:
    """The borrowed ones end first, at no cost."""
    if not ending:
        return
    owners = [local for local in ending if holds_reference(ledger, local)]
    for local in ending:
        ledger.is_alive[local] = False
    for local in reversed(owners):
        release(ledger, local)


def flush_counts(ledger: Ledger) -> None:
    if ledger.counts:
        ledger.block.append(Statement(Recount(ledger.counts), []))
        ledger.counts = []


def post(ledger: Ledger, action: Action) -> None:
    flush_counts(ledger)
    ledger.block.append(Statement(action, []))


def post_temporary(ledger: Ledger, term: Term) -> Use:
    ledger.locals.append(Register("", term.shape, 0))
    post(ledger, Assign(len(ledger.locals) - 1, term))
    return Use(term.shape, len(ledger.locals) - 1)


def own_block(
    signatures: Signatures, ledger: Ledger, ending: list[int], block: list[Statement]
) -> list[Statement]:
    outer, ledger.block = ledger.block, []
    end_locals(ledger, ending)
    for statement in block:
        own_statement(signatures, ledger, statement)
    flush_counts(ledger)
    close_loans(ledger, block)
    owned, ledger.block = ledger.block, outer
    return owned


def close_loans(ledger: Ledger, block: list[Statement]) -> None:
    """What a block borrowed has ended with it, and later blocks need not look at it again."""
    for statement in block:
        action = statement.action
        if isinstance(action, Assign) and ledger.lenders[action.local] != NO_LOCAL:
            ledger.loans[ledger.lenders[action.local]].pop()


def own_statement(signatures: Signatures, ledger: Ledger, statement: Statement) -> None:
    ending = statement.ending
    match action := statement.action:
        case Assign():
            own_assignment(signatures, ledger, action, ending)
        case Leave(term):
            post(ledger, Leave(own_exit(signatures, ledger, term, ending)))
        case Yield() if ledger.yields_lent:
            end_locals(ledger, ending)
            post(ledger, action)
        case Yield(term):
            post(ledger, Yield(own_exit(signatures, ledger, term, ending)))
        case Branch():
            own_branch(signatures, ledger, action, ending)
        case Each():
            flush_counts(ledger)
            ledger.is_lent[action.accumulator] = False  # Only its start may be a constant.
            open_account(signatures, ledger, action.element, True)
            outer, ledger.yields_lent = ledger.yields_lent, False
            block = own_block(signatures, ledger, [], action.block)
            ledger.yields_lent = outer
            post(ledger, replace(action, block=block))
            open_account(signatures, ledger, action.target, False)
            end_locals(ledger, ending)
        case Again(operands):
            modes = signatures.is_owned[ledger.current][: len(operands)]
            operands = pass_operands(signatures, ledger, operands, modes, ending)
            end_locals(ledger, ending)
            post(ledger, Again(operands))
        case Unused(local):
            if not holds_reference(ledger, local):
                post(ledger, action)
            end_locals(ledger, ending)
        case _:
            post(ledger, action)
            end_locals(ledger, ending)


def own_assignment(
    signatures: Signatures, ledger: Ledger, action: Assign, ending: list[int]
) -> None:
    local, lender = action.local, lender_of(action.term)
    post(ledger, Assign(local, own_term(signatures, ledger, action.term, ending)))
    is_static = isinstance(action.term, (Constant, Immediate))
    is_lent = is_static or (lender != NO_LOCAL and ledger.is_lent[lender])
    open_account(signatures, ledger, local, is_lent)
    if lender == NO_LOCAL or ledger.is_lent[local] or not ledger.is_alive[local]:
        end_locals(ledger, ending)
        return
    lend(ledger, lender, action)
    end_locals(ledger, ending)
    if not ledger.is_alive[lender]:
        ledger.keepers[local] = ledger.keepers[lender]


def lend(ledger: Ledger, lender: int, loan: Assign) -> None:
    ledger.lenders[loan.local] = ledger.keepers[loan.local] = lender
    ledger.loans[lender].append(loan)
    if isinstance(loan.term, Operate) and loan.term.operation is HUSK:
        ledger.husks[loan.local] = [term_position(each) for each in loan.term.operands[1:]]


def own_exit(signatures: Signatures, ledger: Ledger, term: Term, ending: list[int]) -> Term:
    """The term to end a block with. It is computed early if anything must be released after it."""
    term = own_term(signatures, ledger, term, ending)
    if any(holds_reference(ledger, local) for local in ending):
        term = post_temporary(ledger, term)
    end_locals(ledger, ending)
    return term


def own_branch(signatures: Signatures, ledger: Ledger, branch: Branch, ending: list[int]) -> None:
    flush_counts(ledger)
    alive = [local for local in ending if ledger.is_alive[local]]
    ways, outer = [], ledger.yields_lent
    if branch.target != NO_LOCAL:
        is_counted = signatures.is_counted[ledger.locals[branch.target].shape]
        ledger.yields_lent = is_counted and not signatures.is_owned[ledger.current][branch.target]
    for way in branch.ways:
        for local in alive:
            ledger.is_alive[local] = True
        ways.append(Way(way.test, [], own_block(signatures, ledger, way.ending, way.block)))
    post(ledger, replace(branch, ways=ways))
    if branch.target != NO_LOCAL:
        open_account(signatures, ledger, branch.target, ledger.yields_lent)
    ledger.yields_lent = outer


def own_term(signatures: Signatures, ledger: Ledger, term: Term, ending: list[int]) -> Term:
    match term:
        case Use():
            return pass_operands(signatures, ledger, [term], [True], ending)[0]
        case Invoke():
            modes = signatures.is_owned[term.callee][: len(term.operands)]
            operands = pass_operands(signatures, ledger, term.operands, modes, ending)
            return Invoke(term.shape, term.callee, term.is_deeper, operands)
        case Make():
            modes = [True] * len(term.operands)
            operands = pass_operands(signatures, ledger, term.operands, modes, ending)
            return Make(term.shape, term.case, operands)
        case Operate() if ends_first(ledger, term, ending):
            return own_term(signatures, ledger, replace(term, operation=EXTEND), ending)
        case Operate() if "o" in term.operation.modes:
            modes = [consumes(term.operation, each) for each in range(len(term.operands))]
            operands = pass_operands(signatures, ledger, term.operands, modes, ending)
            if term.operation is REFILL:
                return own_refill(ledger, operands)
            return Operate(term.shape, term.operation, operands)
        case _:
            return term


def ends_first(ledger: Ledger, term: Operate, ending: list[int]) -> bool:
    """Whether it is a `join parts` whose first part is a local that gives up its reference here."""
    if term.operation.name != "join parts" or not isinstance(first := term.operands[0], Use):
        return False
    return first.local in ending and holds_reference(ledger, first.local)


def own_refill(ledger: Ledger, operands: list[Term]) -> Term:
    """Write to the husk if it was moved here, and else to a copy. The term is the cell."""
    husk, written = operands[0], [store.position for store in stores_of(operands)]
    if isinstance(husk, Use):
        written = without(written, ledger.husks[husk.local])
    else:
        husk = post_temporary(ledger, husk)
        ledger.counts.append(Unshare(husk.local))
    ledger.counts.append(Vacate(husk.local, written, []))
    post(ledger, Perform(Operate(husk.shape, REFILL, [husk, *operands[1:]])))
    return husk


def pass_operands(
    signatures: Signatures,
    ledger: Ledger,
    operands: list[Term],
    modes: list[bool],
    ending: list[int],
) -> list[Term]:
    """Hand over each consumed operand: by moving it at its last use, or else by sharing it."""
    movable = set(ending)
    for operand, is_consumed in zip(operands, modes, strict=True):
        if not is_consumed and isinstance(operand, Use):
            movable.discard(operand.local)
    passed = []
    for operand, is_consumed in zip(operands, modes, strict=True):
        if not (is_consumed and isinstance(operand, Use) and signatures.is_counted[operand.shape]):
            passed.append(operand)
        elif operand.local in movable and holds_reference(ledger, operand.local):
            ledger.is_alive[operand.local] = False
            retain_all(ledger, survivors(ledger, operand.local))
            passed.append(operand)
        else:
            passed.append(Shared(operand.shape, operand.local))
    return passed
