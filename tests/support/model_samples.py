"""FTS models that the surfaces must read or refuse, and seeded damage to them."""

import random
import re

from flang.root import data_root, data_text

from .mutations import ODDITIES, PIECE

DEFINITION = data_text("docs/language/fts.md")
# The two models of section 4, each with its document.
(BIKES, BIKES_DOCUMENT), (KILN, KILN_DOCUMENT) = re.findall(
    r"^```\n(category.*?)^```\n\n```json\n(.*?)^```", DEFINITION, re.M | re.S
)
EXAMPLES = sorted(data_root().glob("examples/models/*.fts"))

BRACED = r"""
/* Every form of the braced surface. */ категория "Склад №1" { // one
  structure Bay {
    crates: Map<string,
      Bay[]>; "top shelf"?: a.b|'c d' & 1.50
    pair: x, y
  }
  структура "Пустой цех" {}, structure Bare {}
  structure "Odd" { "a b": "x*/y"; c: d | e }
  functor load: Bay [ ] => Set<Bay>
  утверждение композиция [load, "id"] {
    functors [lost]; detail "first", описание: 'last\n\u044f\ud83c\udf0d\q'; detail 5; path [1]
    proposition apply {
      функтор load
      свидетельство Bay.crates {
        unknown 1, path [да, null, -0, 1e999, 1e21, 2.5e-7, 0.000001, false]
        value null
        selector { b: 1, "10": 2, "2": 3, "02": 4, "4294967295": 5, "4294967294": 6, b: 7 }
      }
    }
  }
};
"""

RUSSIAN = """\
категория «Отдел продаж»
 утилита Льгота
  начинает с «нет»
  правило по-умолчанию
   то результат равна «да»
   если вип не равен «нет»
   и имя равно «да»
  правило Доля
   если сумма не больше -12.5 процентов от поля сумма
   и сумма больше 3 процента сумма
   и сумма меньше поле сумма
   и сумма не меньше результат
   то добавить result
  свойство Есть
   результат не равно ничто
  пример 'Один\\n\\'раз\\''
   дано вип равен «да»
   дано "7" равно null
   дано вип равен true
   ожидается итог равен «да»
  принимает Лишнее
  принимает Клиент
  возвращает признак
 структура Клиент
  вип иногда является признаком
  имя является текстом
  сумма является number
  день является «датой»
  вложена структура Адрес
  вход иногда является состоянием Принят
 теорема Путь
  затем применить морфизм а
  по морфизму б
  получаем В
  в данных клиенты найти где «полное имя» равен Анна
  дано Клиент имеет вход равное да
 морфизм а
  если Принят
  то Б
 морфизм б
  по закону «статья 5»
  в В
  из Б
"""

CATEGORY = "category C\n"
OBJECT = CATEGORY + "  object O\n    f is number\n"
THEOREM = OBJECT + "  morphism m\n    from A\n    to B\n  theorem T\n"
WITNESS = THEOREM + "    given O has f equal to 1\n    in data d find where k equals 2\n"
UTILITY = OBJECT + "  utility U\n    accepts O\n    returns number\n    starts with 0\n"
RULE, EXAMPLE = UTILITY + "    rule R\n", UTILITY + "    example E\n"


def proposing(text):
    return f"category C {{ proposition {text} }}"


# A model, its code, its line or else its span's offsets, and words that its message must have.
REFUSED = [
    (" \n\t\n// nothing", "EMPTY_SOURCE", None, "empty"),
    (OBJECT + " /* a\n\n", "UNCLOSED_COMMENT", 4, "*/"),
    ("/* a\nb", "UNCLOSED_COMMENT", (0, 6), "*/"),
    (CATEGORY + "  object «O\n  »", "UNCLOSED_STRING", 2, "same line"),
    ("category C { 'a\\'", "UNCLOSED_STRING", (13, 17), "never closed"),
    ('category C { "\\u12" }', "STRING_ESCAPE", (13, 19), "four hexadecimal"),
    ('category C { "\\ud83d" }', "STRING_ESCAPE", (13, 21), "surrogate"),
    (
        '{"category":\n  oops}',
        "INVALID_JSON",
        None,
        "line 2: the text stops being JSON at column 3",
    ),
    ('{"category":', "INVALID_JSON", None, "breaks off"),
    ("export default {} const", "INVALID_JSON", None, "«const»"),
    ("export default []", "INVALID_JSON", None, "must be an object"),
    ('{"category":"\\udc00"}', "INVALID_JSON", None, "surrogate"),
    ('{"a":' + "[" * 500, "TOO_DEEP", None, "500"),
    (proposing("apply {" * 501), "TOO_DEEP", (3525, 3530), "500"),
    (proposing("apply { a " + "[" * 500), "TOO_DEEP", (534, 535), "500"),
    ("\ncategory // none", "NATURAL_CATEGORY", 2, "needs a name"),
    ("category 12", "NATURAL_NAME", 1, "found «12»"),
    ("category Bike hire", "NATURAL_NAME", 1, "after «Bike», found «hire»"),
    (UTILITY + "    starts with 1,5", "NATURAL_NAME", 8, "found «1,5»"),
    (RULE + "      then add 1e1 percent of field f", "NATURAL_NAME", 9, "«1e1 percent of field f»"),
    (CATEGORY + "object O", "NATURAL_INDENT", 2, "«object O»"),
    (CATEGORY + "  object", "NATURAL_DECLARATION", 2, "found «object»"),
    (CATEGORY + "  Object O", "NATURAL_DECLARATION", 2, "found «Object O»"),
    ("категория К\n  object O\n    f is number", "NATURAL_DECLARATION", 2, "`объект`"),
    (CATEGORY + "  object O\n  object P", "NATURAL_OBJECT", 2, "«O» has no fields"),
    (OBJECT + "    g: number", "NATURAL_FIELD", 4, "field «g», found «: number»"),
    (OBJECT + "    g is\u00a0number", "NATURAL_FIELD", 4, "«<U+00a0>number»"),
    (OBJECT + "    g is Money", "NATURAL_FIELD", 4, "`money`"),
    (OBJECT + "    g is 'number'", "NATURAL_FIELD", 4, "«'number'»"),
    (CATEGORY + "  morphism m\n    to B\n    via C", "NATURAL_MORPHISM", 4, "«via C»"),
    (CATEGORY + "  morphism m\n    to B", "NATURAL_MORPHISM", 2, "`from NAME`"),
    (CATEGORY + "  morphism m\n    from A", "NATURAL_MORPHISM", 2, "`to NAME`"),
    (THEOREM + "    given O with f equal to 1", "NATURAL_GIVEN", 8, "«with f equal to 1»"),
    (THEOREM + "    given O has f equal to", "NATURAL_GIVEN", 8, "«equal to»"),
    (THEOREM + "    in data d find where k", "NATURAL_DATA", 8, "the end of the line"),
    (THEOREM + "    so B", "NATURAL_THEOREM", 8, "theorem «T», found «so B»"),
    (THEOREM, "NATURAL_THEOREM", None, "line 7: the theorem «T» needs a line `given"),
    (THEOREM + "    given O has f equal to 1", "NATURAL_THEOREM", None, "`in data"),
    (THEOREM + "  theorem S", "MULTIPLE_PROPOSITIONS", 1, "line 7 and one at line 8"),
    (THEOREM + "  theorem S\n  oops", "NATURAL_DECLARATION", 9, "«oops»"),
    (WITNESS.replace("has f", "has g"), "UNKNOWN_FIELD", None, "«O» has no field «g»"),
    (WITNESS.replace("given O", "given P"), "UNKNOWN_FIELD", None, "no object «P»"),
    (WITNESS + "    by morphism n", "UNKNOWN_FUNCTOR", None, "line 10: the morphism «n»"),
    (
        WITNESS + "    by morphism m",
        "PROOF_TYPE_MISMATCH",
        None,
        "«A», but the theorem has reached",
    ),
    (WITNESS + "    therefore B", "THEOREM_CONCLUSION", None, "«B», but its steps lead to «Число»"),
    (OBJECT + "  utility U", "NATURAL_UTILITY", 4, "«U» is empty"),
    (UTILITY + "    returns", "NATURAL_UTILITY", 8, "found «returns»"),
    (UTILITY + "      if f equals 1", "NATURAL_UTILITY_INDENT", 8, "«if f equals 1»"),
    (UTILITY.replace("accepts", " accepts"), "NATURAL_UTILITY_INDENT", 5, "«accepts O»"),
    (UTILITY.replace("accepts O", ""), "UTILITY_INPUT", 4, "`accepts OBJECT`"),
    (UTILITY.replace("returns number", ""), "UTILITY_OUTPUT", 4, "`returns TYPE`"),
    (UTILITY.replace("starts with 0", ""), "UTILITY_INITIAL", 4, "`starts with VALUE`"),
    (RULE + "      when f equals 1", "UTILITY_RULE", 9, "rule «R», found «when f equals 1»"),
    (RULE + "      then add 1", "UTILITY_RULE", 8, "needs a condition"),
    (RULE + "      if f equals 1", "UTILITY_RULE", 8, "`then add VALUE`"),
    (RULE + "      then result is at most 1", "UTILITY_ACTION", 9, "«is at most 1»"),
    (RULE + "      if f > 1", "UTILITY_COMPARISON", 9, "found «> 1»"),
    (RULE + "      if f equals", "UTILITY_COMPARISON", 9, "found «equals»"),
    (UTILITY + "    property P", "UTILITY_PROPERTY", 8, "«P»"),
    (UTILITY + "    property P\n      f equals 1", "UTILITY_PROPERTY", 8, "«P»"),
    (UTILITY + "    property P" + "\n      result equals 1" * 2, "UTILITY_PROPERTY", 8, "«P»"),
    (EXAMPLE + "      with f equals 1", "UTILITY_EXAMPLE", 9, "«with f equals 1»"),
    (EXAMPLE + "      given f equals 1", "UTILITY_EXAMPLE", 8, "`expected result"),
    (EXAMPLE + "      given f is at most 1", "UTILITY_EXAMPLE", 9, "«is at most 1»"),
    (EXAMPLE + "      expected it equals field f", "UTILITY_EXAMPLE", 9, "«equals field f»"),
    ("\n Category C {}", "EXPECTED_KEYWORD", (2, 10), "found «Category»"),
    ("category C {};\nя", "TRAILING_INPUT", (15, 16), "«я»"),
    (proposing("witness a.b {} proposition"), "MULTIPLE_PROPOSITIONS", (40, 51), "line 1"),
    ("category C { structure S { f: ; } }", "FIELD_TYPE", (30, 31), "field «f», found «;»"),
    ("category C { functor f: -> B }", "FUNCTOR_SIGNATURE", (24, 26), "«f»"),
    ("category C { functor f: A ->\n}", "FUNCTOR_SIGNATURE", (28, 29), "the end of the line"),
    (proposing("proof {}"), "PROPOSITION_KIND", (25, 30), "«proof»"),
    (proposing("apply {}"), "APPLY_FUNCTOR", (34, 35), "no functor"),
    (proposing("apply f { arg {kind: a} }"), "APPLY_ARG", (51, 52), "no proposition"),
    (proposing("compose [] {}"), "COMPOSE_FUNCTORS", (39, 40), "no functors"),
    (proposing("compose [f] {}"), "COMPOSE_ARG", (40, 41), "no proposition"),
    (proposing("apply { value : }"), "VALUE", (41, 42), "found «}»"),
    (proposing("apply { value {1: 2} }"), "OBJECT_KEY", (40, 41), "found «1»"),
    (proposing("'apply' {}"), "UNEXPECTED_TOKEN", (25, 32), "«apply»"),
    ("category C { functor f: A\n-> B }", "UNEXPECTED_TOKEN", (25, 26), "expected «->»"),
    ("category C { structure S\n{} }", "UNEXPECTED_TOKEN", (24, 25), "expected «{»"),
    ("category C { structure 1 }", "UNEXPECTED_TOKEN", (23, 24), "expected a name"),
    ("category C {", "UNEXPECTED_TOKEN", (12, 12), "the end of the text"),
]


def good_models():
    examples = [path.read_text("utf-8") for path in EXAMPLES]
    return [BIKES, KILN, BIKES_DOCUMENT, KILN_DOCUMENT, BRACED, RUSSIAN, *examples]


def damaged_model(seed):
    """A good model after a few edits to its words, its lines or its characters."""
    chance = random.Random(seed)
    text = chance.choice(good_models())
    for _ in range(chance.choice([1, 1, 2, 5])):
        pieces = list(
            re.finditer(r"^.*\n", text, re.M) if chance.random() < 0.3 else PIECE.finditer(text)
        )
        if not pieces:
            break
        start, end = chance.choice(pieces).span()
        other, oddity = chance.choice(pieces)[0], chance.choice(ODDITIES)
        put = chance.choice(
            ["", other, other, oddity, text[start:end] + oddity, text[start:end] * 2]
        )
        text = text[:start] + put + (text[end:] if chance.random() < 0.95 else "")
    return text
