"""What a column's name says about it. Most rules ask the values to agree."""

import re

from vsgcore.apps.reading.columns import base_name


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DATE = _vocabulary("date datum 날짜")
_BLOCK = _vocabulary("block blocks 블록")
_POINT_TYPE = _vocabulary("pttype centerpt")  # Minitab adds these
_STANDARD = _vocabulary("std standard")
_SET = _vocabulary("temp temperature time speed pressure dose age ph 온도 시간")
_MEASURED = _vocabulary(
    "yield impurity conversion selectivity cost strength hardness elongation viscosity wear "
    "defects 수율 강도"
)
# Other amounts that are often 1, 2, 3 and so on, and still have a slope.
_COUNTED = _vocabulary(
    "t x second seconds min minute minutes hour hours day days week weeks month months quarter "
    "year years period cycle cycles passes layers conc concentration load level size count score"
)
# What a row is called, and words for its number.
_ROW = _vocabulary(
    "id row rownames run trial sample specimen serial test obs experiment exp expt case index "
    "order std standard unnamed column no nr number versuch 실험 시료 번호"
)
# Experimental units differ, but nobody chooses one for its result.
_EXPERIMENTAL_UNIT = _BLOCK | _vocabulary(
    "batch lot subject subj patient participant person animal rat mouse rabbit dog litter plot "
    "wholeplot pair wafer operator worker judge rep replicate 배치 로트"
)
# Categories, among whose levels one does choose.
_CATEGORY = _vocabulary("treatment trt group type variety diet method machine supplier material")

_LETTERS = re.compile(r"[^\W\d_]+")
_CAMEL_CASE_GAP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID)")


def _words_in(name: str) -> list[str]:
    """In lower case, and without the unit: `RunOrder` and `run_order` have the same two."""
    spaced = _CAMEL_CASE_GAP.sub(" ", base_name(name))
    return _LETTERS.findall(spaced.casefold())


def _has_word(name: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(_words_in(name))


def _has_unit(name: str) -> bool:
    """`NO (ppm)` has one, and `Run (no.)` has none."""
    in_brackets = name.removeprefix(base_name(name)).casefold()
    return "%" in in_brackets or not _ROW.issuperset(_LETTERS.findall(in_brackets))


def _has_only_words(name: str, vocabulary: frozenset[str]) -> bool:
    words = _words_in(name)
    return len(words) > 0 and vocabulary.issuperset(words) and not _has_unit(name)


def is_date(name: str) -> bool:
    return name.casefold() in _DATE


def is_block(name: str) -> bool:
    return "".join(_words_in(name)) in _BLOCK


def is_point_type(name: str) -> bool:
    return name.casefold() in _POINT_TYPE


def is_standard_order(name: str) -> bool:
    """`StdOrder` is the order in which a textbook lists a design, not that in which it was run."""
    return _has_word(name, _STANDARD)


def is_set(name: str) -> bool:
    return _has_word(name, _SET)


def is_measured(name: str) -> bool:
    return _has_word(name, _MEASURED)


def is_identifier(name: str) -> bool:
    return _words_in(name)[-1:] == ["id"] and not _has_unit(name)


def is_label(name: str) -> bool:
    """As `Run`, `Sample no.`, `Batch` and `plant ID` are."""
    return is_identifier(name) or _has_only_words(name, _ROW | _EXPERIMENTAL_UNIT)


def is_experimental_unit(name: str) -> bool:
    return is_identifier(name) or (is_label(name) and _has_word(name, _EXPERIMENTAL_UNIT))


def is_category(name: str) -> bool:
    """As `Machine` and `Treatment no.` are."""
    return _has_word(name, _CATEGORY) and _has_only_words(name, _CATEGORY | _ROW)


def is_amount(name: str) -> bool:
    return not is_label(name) and (_has_unit(name) or _has_word(name, _SET | _MEASURED | _COUNTED))
