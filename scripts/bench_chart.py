"""Draw the benchmark as SVG: a cluster of bars for each program, all on one linear scale."""

from dataclasses import dataclass
from html import escape

# Okabe and Ito's palette, which readers with any kind of colour blindness can tell apart.
COLOURS = ("#d55e00", "#009e73", "#e69f00", "#0072b2")
WIDTH, LEFT, TOP, BAR, GAP = 760, 110, 40, 11, 9
UNIT = 56  # The length of flang's own bar.
LONGEST = 10  # A bar stops here, and its label tells the rest.


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    ratio: float


def label(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" style="{style}">{escape(text)}</text>'


def draw_chart(sets: dict[str, dict[str, list[Bar]]]) -> str:
    heading = "CPU time, with flang's as 1. Shorter is faster."
    parts, y = [label(10, 24, heading, "font-size:15px;font-weight:bold")], TOP
    for title, programs in sets.items():
        parts.append(label(10, y + BAR, title, "font-size:13px;font-style:italic"))
        y += 2 * BAR
        for name, bars in programs.items():
            parts.append(label(10, y + BAR * len(bars) / 2 + 4, name, "font-size:13px"))
            for bar, colour in zip(bars, COLOURS, strict=True):
                length = min(bar.ratio, LONGEST) * UNIT
                place = f'x="{LEFT}" y="{y}" width="{length:.1f}" height="{BAR - 1}"'
                parts.append(f'<rect {place} fill="{colour}"/>')
                cut = "… " if bar.ratio > LONGEST else ""
                parts.append(label(LEFT + length + 4, y + 9, f"{cut}{bar.name} {bar.ratio:.1f}"))
                y += BAR
            y += GAP
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" role="img"'
            ' font-family="sans-serif" font-size="10">',
            f"<title>{heading}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
