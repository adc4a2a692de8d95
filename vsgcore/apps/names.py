"""What a column's name says about it. A name only supports what the values show."""

import re

from vsgcore.apps.reading.columns import base_name


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DATE = _set("date datum 날짜")
BLOCK = _set("block blocks 블록")
DESIGN = _set("pttype centerpt")  # Minitab adds these
STANDARD_ORDER = _set("std standard")  # of a design, as opposed to the order of running it
# Things that are set, and things that are measured.
SET = _set("temp temperature time speed pressure dose age ph 온도 시간")
MEASURED = _set(
    "yield impurity conversion selectivity cost strength hardness elongation viscosity wear "
    "defects 수율 강도"
)
# Amounts that are often 1, 2, 3 and so on, and still have a slope.
_AMOUNT = SET | _set(
    "t x second seconds min minute minutes hour hours day days week weeks month months quarter "
    "year years period cycle cycles passes layers conc concentration load level size count score"
)
# What a row is called, and words for its number.
_ROW = _set(
    "id row rownames run trial sample specimen serial test obs experiment exp expt case index "
    "order std standard unnamed column no nr number versuch 실험 시료 번호"
)
# Experimental units: they differ, but nobody chooses one for its result.
_UNIT = BLOCK | _set(
    "batch lot subject subj patient participant person animal rat mouse rabbit dog litter plot "
    "wholeplot pair wafer operator worker judge rep replicate 배치 로트"
)
# Kinds, among which one does choose.
_KIND = _set("treatment trt group type variety diet method machine supplier material")


def words_in(name: str) -> list[str]:
    """In lower case, and without the unit: `RunOrder` and `run_order` have the same two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", base_name(name))
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def has_word(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(words_in(name))


def _has_unit(name: str) -> bool:
    """`NO (ppm)` has one, and `Run (no.)` has none."""
    rest = name.removeprefix(base_name(name))
    return "%" in rest or not set(re.findall(r"[^\W\d_]+", rest.casefold())) <= _ROW


def _consists_of(name: str, known: frozenset[str]) -> bool:
    words = words_in(name)
    return bool(words) and set(words) <= known and not _has_unit(name)


def is_identifier(name: str) -> bool:
    return words_in(name)[-1:] == ["id"] and not _has_unit(name)


def is_label(name: str) -> bool:
    """As `Run`, `Sample no.`, `Batch` and `plant ID` are."""
    return is_identifier(name) or _consists_of(name, _ROW | _UNIT)


def is_experimental_unit(name: str) -> bool:
    return is_identifier(name) or (is_label(name) and has_word(name, _UNIT))


def is_kind(name: str) -> bool:
    return _consists_of(name, _KIND | _ROW) and has_word(name, _KIND)


def is_amount(name: str) -> bool:
    return not is_label(name) and (_has_unit(name) or has_word(name, _AMOUNT | MEASURED))
