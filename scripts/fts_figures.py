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


def check_seconds(compiler: Path, scratch: Path, rules: int, count: int) -> float:
    model = scratch / "rules.fts"
    model.write_text(HEADER + "".join(map(RULE.format, range(rules))), "utf-8")
    words: list[str | Path] = [compiler, "fts", "check", "--no-coverage", model]
    return median(measure(words, scratch).seconds for _ in range(count))


def fts_figures(compiler: Path, scratch: Path, count: int) -> list[Figure]:
    typical = data_root() / "examples/models/delivery.fts"
    large, larger = (check_seconds(compiler, scratch, n, count) for n in (RULES, RULES * 4))
    return [
        Figure(
            f"`flang fts check` of {len(typical.read_bytes().splitlines())} lines, with advisories",
            median_milliseconds([compiler, "fts", "check", typical], scratch),
            " ms",
            10,
        ),
        Figure(f"`flang fts check --no-coverage` of {RULES:,} rules", large, " s", 1),
        Figure("The same of four times as many, against that", larger / large, "×", 5),
    ]
