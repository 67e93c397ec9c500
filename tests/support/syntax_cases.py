"""Sources for the tests of reading. Every expected value comes from the definition."""

from flang import limits


def function(body, parameters="a, b, c, xs"):
    """A function whose body starts at line 2, column 3."""
    return f"function «F» accepts {parameters}\n  " + body.replace("\n", "\n  ") + "\n"


def monad(variants, lines="", declarations=1):
    """A function with a block of the monad «M», which starts at line 2, column 3."""
    block = function(f"in monad «M»\n{lines}  return a")
    declaration = "monad «M» of «A»\n  return «Unit»\n  flatten «Join»\n"
    return f"{block}type «M» of «A»\n  {variants}\n{declaration * declarations}"


# Two bodies with one tree.
SAME_TREES = [
    ("«G» of a minus 1", "(«G» of a) minus 1"),
    ("«G» of «H» of a and b", "«G» of («H» of a and b)"),
    ("head xs.x", "head (xs.x)"),
    ("«G» of length xs and 2", "«G» of (length xs) and 2"),
    ("add «G» of a to xs", "add («G» of a) to xs"),
    ("not a equals b", "if (a equals b) then false else true"),
    ("a or b and also c", "if a then true else (if b then c else false)"),
    ("a minus b minus c", "(a minus b) minus c"),
    ("a plus b modulo c", "a plus (b modulo c)"),
    ("1 plus if c then 2 else 3 times 4", "1 plus (if c then 2 else (3 times 4))"),
    ("map xs as x → x plus 1", "map xs as x: (x plus 1)"),
    ("V with k equal to a plus 1 equals b", "(variant V with k equals (a plus 1)) equals b"),
    ("«G» of variant V with a and b", "«G» of (variant V with a equal to a) and b"),
    ("[variant V with a, b]", "[(variant V with a), b]"),
    ("a is variant V", "match a\n  case V then true\n  case any then false"),
    ("field k at a", "a.k"),
    ("10 percent of field a", "10 percent a"),
    ("list of 1, 2 and 3", "[1\n2 3,]"),
    ("join a with b equals c", "(join a to b) equals c"),
    ("add a to text", "add a to «text»"),
    ("item 1 in data", "item 1 in «data»"),
    ("record «R» with budget equal to 9", "record «R» with «budget» equal to 9"),
    ("пусть список из a\n«список»", "let «список» as «список» from a\n«список»"),
    ("let заказы = a\nзаказами", "let заказы = a\nзаказы"),
    ("let цена = a\nlet цены = b\n(цену) of 1", 'let цена = a\nlet цены = b\n"цену" of 1'),
    ("let V with k from a else b\nk", "match a\n  case V with k as k then k\n  case any then b"),
    ("string from \"<${a}${'${'}\"", 'join ["<", to text a, to text "${"] by ""'),
    ("ЕСЛИ a 那么 b alie c", "if a then b else c"),
    ("［a， b］", "[a, b]"),
    ('"""\n    x\n\n      y\\t\n    """', '"x\\n\\n  y\\t\\n"'),
    ('"\\ud83c\\udf0d e\\u0301 \\q"', '"🌍 é q"'),
]

# A source, the code, line and column of its error, and a part of the message.
ERRORS = [
    (function("a # b"), "FLANG_LEX", 2, 5, "`#`"),
    (function("a\u00a0"), "FLANG_LEX", 2, 4, "character U+00A0 "),
    (function('"🌍" \u200b'), "FLANG_LEX", 2, 7, "character U+200B "),
    (function('"x\n \\u12"'), "FLANG_LEX", 3, 4, "four hexadecimal digits"),
    (function('"""\n  \\udc00\n"""'), "FLANG_LEX", 3, 5, "surrogate"),
    (function('""" x\n"""'), "FLANG_LEX", 2, 7, "found `x`"),
    (function("1e309"), "FLANG_LEX", 2, 3, "1e309"),
    (function("a 'x"), "FLANG_LEX", 2, 5, "string"),
    (function("a «x"), "FLANG_LEX", 2, 5, "name"),
    (function('a """\n'), "FLANG_LEX", 2, 5, "text block"),
    (function("a /*/"), "FLANG_LEX", 2, 5, "comment"),
    (function("if a\n    then b\n  else c"), "FLANG_LEX", 4, 5, "by 4, but the open blocks"),
    (function("then\n#"), "FLANG_LEX", 3, 3, "`#`"),
    (function('string from "${#}"'), "FLANG_LEX", 2, 15, "`#`"),
    (function("if a then b"), "FLANG_PARSE", 3, 1, "`else`"),
    ("функция «Ф»\n  если да 1", "FLANG_PARSE", 2, 11, "`то`"),
    ("funkcio «F»\n  se vera 1", "FLANG_PARSE", 2, 11, "`tiam`"),
    ("函数 «F»\n  如果 真 1", "FLANG_PARSE", 2, 8, "`那么`"),
    (function("a plus"), "FLANG_PARSE", 2, 9, "the end of the line"),
    (function("(a"), "FLANG_PARSE", 3, 1, "`)`"),
    (function("a plus state"), "FLANG_PARSE", 2, 10, "«state»"),
    (function("returns number"), "FLANG_PARSE", 1, 1, "«F» lacks a body"),
    (function("a\nb"), "FLANG_PARSE", 3, 3, "«F» already has a body"),
    (function("decreases a\ndecreases b\nc"), "FLANG_PARSE", 3, 3, "`decreases`"),
    (function("example «e»\n  given a equals 1\na"), "FLANG_PARSE", 2, 3, "`expected`"),
    (function("example «e»\n  expected [1, «G» of a]\na"), "FLANG_PARSE", 3, 18, "«G»"),
    (function("for all d ensures «p» true\na"), "FLANG_PARSE", 2, 11, "«d»"),
    (function("(for all x from xs: x)"), "FLANG_PARSE", 2, 4, "`for all`"),
    (function("(empty list) of 1"), "FLANG_PARSE", 2, 4, "literal"),
    (function("variant V with a, a"), "FLANG_PARSE", 2, 21, "«a»"),
    (function("variant V with d"), "FLANG_PARSE", 2, 18, "«d»"),
    (function("match a\n  case V with k, k then 1"), "FLANG_PARSE", 3, 20, "«k»"),
    (function("match a\n  case 1 or any then 1"), "FLANG_PARSE", 3, 5, "share a case"),
    (function('string from "${a"'), "FLANG_PARSE", 2, 15, "never closed"),
    (function('string from "${ }"'), "FLANG_PARSE", 2, 15, "empty"),
    (function('string from "${a) plus (b}"'), "FLANG_PARSE", 2, 15, "expected"),
    ("process «P»\n", "FLANG_PARSE", 1, 1, "lacks a line `state`"),
    ("category «C»\nuses «M»", "FLANG_PARSE", 2, 1, "`module`"),
    ("type «T»\n", "FLANG_PARSE", 1, 1, "`variant`"),
    ("plan «P»\n  state number\n  handles «H»", "FLANG_PARSE", 1, 1, "`starts with`"),
    ("plan «P»\n  state number\n  state string", "FLANG_PARSE", 3, 3, "`state`"),
    (function("цену", "цена, цен"), "FLANG_AMBIGUOUS_NAME", 2, 3, "«цен», «цена»"),
    (function("цену", "цена, цены"), "FLANG_AMBIGUOUS_NAME", 2, 3, "«цена», «цены»"),
    (monad("variant V with v: «A»", declarations=0), "FLANG_MONAD", 2, 3, "no monad «M»"),
    (monad("variant V with v: «A»", declarations=2), "FLANG_MONAD", 2, 3, "more than once"),
    (monad("variant V with v: list «A»"), "FLANG_MONAD", 2, 3, "«v»"),
    (monad("variant V with v: «A», w: «A»"), "FLANG_MONAD", 2, 3, "«V»"),
    (monad("variant V"), "FLANG_MONAD", 2, 3, "no variant"),
    (
        monad("variant V with v: «A»" + "\n  variant W" * 1000, "  let a = b\n" * 1000),
        "FLANG_LIMIT",
        2,
        3,
        "«M»",
    ),
    (monad("variant V") + "then", "FLANG_PARSE", 9, 1, "a declaration"),
]

DEPTH, NESTING = limits.MAX_TREE_DEPTH, limits.MAX_NESTING


def nested_blocks(count):
    """Each `if` opens a block, inside that of the function."""
    openings = [" " * level + "if a then" for level in range(count - 1)]
    closings = [" " * level + "else b" for level in reversed(range(count - 1))]
    return function("\n".join([*openings, " " * count + "c", *closings]))


# By name: a source of a given size, and the greatest size that is allowed.
LIMITS = {
    "parameters": (
        lambda size: function("1", ", ".join(f"p{n}" for n in range(size))),
        limits.MAX_PARAMETERS,
    ),
    "brackets": (lambda size: function("(" * (size - 1) + "a" + ")" * (size - 1)), NESTING),
    "blocks": (nested_blocks, NESTING),
    "marks": (lambda size: function('"x' + "\u0301" * size + '"'), limits.MAX_COMBINING_MARKS),
    "operators": (lambda size: function(" plus ".join("a" * size)), DEPTH),
    "field reads": (lambda size: function(".".join("a" * size)), DEPTH),
    "prefix forms": (lambda size: function("tail " * (size - 1) + "xs"), DEPTH),
    "negations": (lambda size: function("not " * (size - 1) + "a"), DEPTH),
    "lets": (lambda size: function("let a = b\n" * (size - 1) + "a"), DEPTH),
    "else ifs": (lambda size: function("if a then b else " * (size - 1) + "c"), DEPTH),
    "parentheses add no depth": (lambda size: function("tail " * (size - 1) + "((xs))"), DEPTH),
    "types": (lambda size: function("a", "a: " + "list " * (size - 1) + "(number)"), DEPTH),
}
