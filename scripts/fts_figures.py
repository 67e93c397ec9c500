"""Time `flang fts` on a typical model, and on large ones to see how its cost grows."""

from pathlib import Path
from statistics import median

from command_figures import median_milliseconds
from figures import Figure, measure
from flang.root import data_root

RULES = 10_000
HEADER = """\
категория Тарифы
  объект Заказ
    сумма является деньгами
    зона является строкой
  утилита Скидка
    принимает Заказ
    возвращает деньги
    начинает с 0
"""
RULE = """\
    правило «Ступень {0}»
      если сумма не меньше {0}
      и зона равна «зона {0}»
      то добавить 1.5 процента от поля сумма
"""


def check_seconds(command: list[str | Path], scratch: Path, rules: int, count: int) -> float:
    model = scratch / "rules.fts"
    model.write_text(HEADER + "".join(map(RULE.format, range(rules))), "utf-8")
    return median(measure([*command, model], scratch).seconds for _ in range(count))


def fts_figures(compiler: Path, scratch: Path, count: int) -> list[Figure]:
    typical = data_root() / "examples/models/delivery.fts"
    lines = len(typical.read_bytes().splitlines())
    figures = []
    for usual, quickest in [("fts check", "fts check --no-coverage"), ("check", "check")]:
        small = median_milliseconds([compiler, *usual.split(), typical], scratch)
        command: list[str | Path] = [compiler, *quickest.split()]
        large, larger = (check_seconds(command, scratch, n, count) for n in (RULES, RULES * 4))
        figures += [
            Figure(f"`flang {usual}` of a model of {lines} lines", small, " ms", 10),
            Figure(f"`flang {quickest}` of {RULES:,} rules", large, " s", 1),
            Figure("The same of four times as many, against that", larger / large, "×", 5),
        ]
    return figures
