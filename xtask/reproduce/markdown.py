"""Tables and paragraphs."""

import textwrap
from collections.abc import Iterable


def table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(map(_cell, line)) + " |\n" for line in lines)


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100) + "\n"
