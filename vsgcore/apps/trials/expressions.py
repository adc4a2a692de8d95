"""The parts of a statement: numbers, lists of values, and sums such as `A + 2*B - 5`."""

import re
from typing import NamedTuple

import pandas as pd

from vsgcore.apps.reading.columns import base_name, find_column

EXAMPLES = "Write 'max yield', 'cost <= 5', '60 <= hardness <= 75', 'A <= B' or 'resin = A, B'."

_PLAIN = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_NUMERAL = r"\.?\d(?:[\d.]|,\d)*(?:[eE][-+]?\d+)?"  # which may hold commas
_WITH_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"
_POINT_AS_THOUSANDS = r"[1-9]\d{0,2}\.\d{3}"  # in a table with a decimal comma
_WITH_DECIMAL_COMMA = r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+(?:[eE][-+]?\d+)?"


class Linear(NamedTuple):
    """Σ weight·column + constant."""

    weights: dict[str, float]
    constant: float = 0.0

    def plus(self, other: "Linear", factor: float) -> "Linear":
        """This sum, with `factor` times the other added. Columns that cancel are left out."""
        weights = dict(self.weights)
        for name, weight in other.weights.items():
            weights[name] = weights.get(name, 0) + factor * weight
        weights = {name: weight for name, weight in weights.items() if weight}
        return Linear(weights, self.constant + factor * other.constant)

    def terms_as_text(self) -> str:
        """As in `A + 2*B - C`, without the constant."""
        text = ""
        for name, weight in self.weights.items():
            sign = "+" if weight > 0 else "-"
            factor = "" if abs(weight) == 1 else f"{abs(weight):.12g}*"
            text += f" {sign} {factor}{name}"
        return text.removeprefix(" + ").strip()


def is_number(text: str) -> bool:
    return bool(re.fullmatch(rf"[-+]?{_NUMERAL}", text))


def _spellings(table: pd.DataFrame) -> list[str]:
    """Each column's name, with and without its unit. The longest come first."""
    names = {form for column in table for form in (column, base_name(column))}
    return sorted(names, key=len, reverse=True)


def is_column(text: str, table: pd.DataFrame) -> bool:
    return text.casefold() in map(str.casefold, _spellings(table))


def split(text: str, separator: str, table: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The parts, and the separators between them. One in a column's name, or in 1e-3, is none."""
    unbroken = "|".join([*map(re.escape, _spellings(table)), _NUMERAL])
    pattern = rf"(?<!\w)(?:{unbroken})(?!\w)|(?P<separator>{separator})"
    parts, separators = [], []
    start = 0
    for match in re.finditer(pattern, text, re.IGNORECASE):
        if match["separator"]:
            parts.append(text[start : match.start()].strip())
            separators.append(match["separator"])
            start = match.end()
    return [*parts, text[start:].strip()], separators


def _readings(numeral: str, table: pd.DataFrame) -> list[str]:
    """Each number that it could be, written so that it leaves no doubt."""
    digits = numeral.lstrip("-+")
    readings = []
    if re.fullmatch(_PLAIN, digits):
        if table.attrs.get("decimal") != "," or not re.fullmatch(_POINT_AS_THOUSANDS, digits):
            return [numeral]
        readings += [numeral, numeral.replace(".", "")]
    if re.fullmatch(_WITH_DECIMAL_COMMA, digits):
        readings.append(numeral.replace(".", "").replace(",", "."))
    if re.fullmatch(_WITH_THOUSANDS, digits):
        readings.append(numeral.replace(",", ""))
    texts = [f"{float(reading):.15g}" for reading in readings]
    return [f"{text}0" if text == numeral else text for text in texts]


def _only_one(numeral: str, readings: list[str]) -> str:
    """What can be read in two ways is a question."""
    if not readings:
        raise ValueError(f"Cannot read {numeral!r} as a number. Write it as in 1500.25.")
    if len(readings) > 1:
        choices = " or ".join(map(repr, readings))
        raise ValueError(f"{numeral!r} has more than one meaning. Write {choices}.")
    return readings[0]


def parse_values(text: str, table: pd.DataFrame) -> tuple[str, ...]:
    """The items of a list, as text: `007` may be a level. So may `1,4-dioxane`."""
    values = []
    for item in re.split(r"(?<!\d),|,(?!\d)", text):
        item = item.strip()
        if is_number(item):
            as_list = [item.replace(",", ", ")] if "," in item else []
            values += _only_one(item, _readings(item, table) + as_list).split(", ")
        elif item:
            values.append(item)
    return tuple(values)


def _parse_number(numeral: str, table: pd.DataFrame) -> float:
    return float(_only_one(numeral, _readings(numeral, table)))


def _parse_term(text: str, table: pd.DataFrame) -> Linear:
    """A number, a column, or a number times a column."""
    if is_number(text):
        return Linear({}, _parse_number(text, table))
    if not is_column(text, table):
        if product := re.fullmatch(rf"({_NUMERAL})\s*[*×]\s*(.+)", text):
            return Linear({find_column(table, product[2]): _parse_number(product[1], table)})
        if re.match(_NUMERAL, text):  # such as a number with a unit
            raise ValueError(f"Cannot read {text!r} as a number, or as a term such as 2*A.")
    return Linear({find_column(table, text): 1.0})


def parse_linear(text: str, table: pd.DataFrame) -> Linear:
    terms, signs = split(text, r"[-+−]", table)
    if not terms[-1]:
        raise ValueError(f"A number or a column is missing after {text!r}. {EXAMPLES}")
    total = Linear({})
    factor = 1
    for sign, term in zip(["+", *signs], terms, strict=True):
        factor *= 1 if sign == "+" else -1
        if term:  # there is none before a leading minus, or between the signs of `A + -2*B`
            total = total.plus(_parse_term(term, table), factor)
            factor = 1
    return total
