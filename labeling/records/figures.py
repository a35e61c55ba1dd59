"""Dates and amounts in their usual spellings: `18 May 2026`, `1.25 kg`, `$1,200`, `twenty-five`.

The patterns find them in plain or tokenised text. dateutil, Pint, Babel and num2words know what
they mean.
"""

import contextlib
import datetime
import functools
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from babel.numbers import get_currency_name, get_currency_symbol, list_currencies
from dateutil import parser
from num2words import num2words

_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_SPELT = {num2words(number).replace("-", " "): number for number in range(100)}
_WORDS = "|".join(sorted(_SPELT, key=len, reverse=True)).replace(" ", "[ -]{1,3}")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
_DAY, _GAP, _YEAR = r"\d\d?(?:st|nd|rd|th)?\b", r"(?:[ ,./-]{1,3}(?:of |the )?)", r"\d{4}\b"
_DATE = (
    rf"{_DAY}{_GAP}{_MONTH}(?:{_GAP}{_YEAR})?"
    rf"|{_MONTH}{_GAP}(?:{_DAY}(?![.,]\d)(?:{_GAP}{_YEAR})?|{_YEAR})"
    rf"|(?:\d{{4}}(?: ?[-/.] ?\d\d?){{2}}"
    r"|(?:\d\d? ?[-/.] ?){2}\d{4}|(?:\d\d? ?/ ?){2}\d\d)(?!\d)"
    r"(?:[T ]\d\d ?: ?\d\d(?: ?: ?\d\d(?:\.\d+)?)?(?:Z|\+\d\d:?\d\d)?)?"
)
_AMOUNT = (
    r"(?P<before>(?-i:(?:US ?|[A-Z]{1,2})?(?P<symbol>[$£€¥₹]) ?|[A-Z]{3} ?))??"
    r"(?P<sign>(?<![\w-])[-−]|(?<!\d )(?<!\S)[-−] (?=[\d.]+ ?(?:°|degrees)))?"
    rf"(?:(?P<digits>\d{{1,20}}(?:,\d{{3}}(?!\d))*(?:\.\d{{1,20}})?)(?:(?:st|nd|rd|th)\b)?"
    rf"|(?P<words>{_WORDS})\b)(?:[ -](?P<scale>{'|'.join(_SCALES)})\b)?"
    r"(?(symbol)(?:(?P<short>k|m|bn)\b)?)"  # as in "$5m"
    r"(?: ?(?:/|out of) ?(?P<full>5|10|100|five|ten)\b)?"  # as in "4.5 out of 5"
)
_FIGURE = re.compile(rf"(?<![^\W_])(?:(?P<date>{_DATE})|{_AMOUNT})", re.IGNORECASE)
_UNIT_WORD = re.compile(  # Pint knows "in" and "are" as units, but in a running text they are none
    r"[ -]{0,3}(?!(?:a|am|are|as|at|in|us) \w)(?:° ?[A-Za-z]+|[^\W\d_]+[²³]?|[/%]|[$£€¥₹](?! ?\d))"
)
_UNIT_WORDS = 3  # as in "miles per hour"
_NONE = frozenset[str]()
_DEFAULTS = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)

Date = tuple[int | None, int | None, int | None]  # year, month and day, as far as they are given


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    dates: tuple[Date, ...] = ()  # two for 3/4/2020, which may be March or April
    number: float = math.nan
    slack: float = 0  # by how much the number may have been rounded
    unit: Any = None  # Pint's
    currencies: frozenset[str] = frozenset()  # `$` may be any dollar, and "pounds" a unit as well
    out_of: int | None = None  # of a rating
    needs_unit: bool = True  # not where only the field's name gave one


def find_figures(text: str) -> Iterator[Figure]:
    """In order, never overlapping."""
    at = 0
    while match := _FIGURE.search(text, at):
        date = match["date"]
        figure = Figure(*match.span(), _read_dates(date)) if date else _read_amount(match)
        if not (match[0].lower() == "one" and _is_bare(figure)):  # it is so often no number
            yield figure
        at = figure.end


@functools.lru_cache(maxsize=8192)
def read_figure(field: str, value: str) -> Figure | None:
    """The value as a date or an amount, if it is no more. The field `weight_kg` gives a unit."""
    written = value.replace("_", " ")
    figure = next(find_figures(written), None)
    if not figure or (figure.start, figure.end) != (0, len(written)) or re.match(r"0\d+$", written):
        return None
    if figure.dates or not _is_bare(figure) or "_" not in field:
        return figure
    suffix = field.rpartition("_")[2].strip("()")
    money = _currencies().get(suffix, _NONE)
    return replace(figure, unit=_read_unit(suffix), currencies=money, needs_unit=False)


def states(said: Figure, value: Figure) -> bool:
    """Whether a figure of a text gives a record's: whole, converted, or rounded in converting."""
    if said.dates or value.dates:
        return not set(said.dates).isdisjoint(value.dates)
    is_equal = math.isclose(said.number, value.number, rel_tol=1e-15)
    if value.out_of:
        return is_equal and said.out_of == value.out_of
    if _is_bare(said) or _is_bare(value):
        return is_equal and (_is_bare(value) or not value.needs_unit)
    if said.currencies & value.currencies or (said.unit is not None and said.unit == value.unit):
        return is_equal
    if not _are_convertible(said, value):
        return False
    converted = _units().convert(value.number, value.unit, said.unit)
    return math.isclose(said.number, converted, abs_tol=min(said.slack, abs(converted) / 20))


def contradicts(said: Figure, value: Figure) -> bool:
    """Whether both are weights, or sums of money or the like, and differ."""
    is_alike = _are_convertible(said, value) or (said.currencies and value.currencies)
    return bool(is_alike) and not states(said, value)


def is_part(said: Figure, value: Figure) -> bool:
    """Whether a text gives only a date's year, or its month with the year or the day."""
    parts = said.dates or [(said.number, None, None)]
    return any(
        all(part in (None, whole) for part, whole in zip(date, other, strict=True))
        for date in parts
        for other in value.dates
    )


def _are_convertible(one: Figure, other: Figure) -> bool:
    return (
        one.unit is not None and other.unit is not None and one.unit.is_compatible_with(other.unit)
    )


def _is_bare(figure: Figure) -> bool:
    return figure.unit is None and not figure.currencies


@functools.lru_cache(maxsize=8192)
def _read_dates(written: str) -> tuple[Date, ...]:
    written = re.sub(r" ?([-/.:]) ?", r"\1", written).replace("the ", "")
    dates = []
    for dayfirst in (False,) if written[:4].isdigit() else (False, True):
        with contextlib.suppress(ValueError, OverflowError):
            # A part that follows the default was not given.
            one, other = (parser.parse(written, default=d, dayfirst=dayfirst) for d in _DEFAULTS)
            pairs = zip(one.timetuple()[:3], other.timetuple()[:3], strict=True)
            year, month, day = (mine if mine == theirs else None for mine, theirs in pairs)
            dates.append((year, month, day))
    return tuple(dict.fromkeys(dates))


def _read_amount(match: re.Match[str]) -> Figure:
    digits, scale = match["digits"], _SCALES.get((match["scale"] or "").lower(), 1)
    scale *= _SHORT_SCALES.get((match["short"] or "").lower(), 1)
    words = re.sub("[ -]+", " ", (match["words"] or "").casefold())
    number = float(digits.replace(",", "")) if digits else _SPELT.get(words, math.nan)
    slack = 0.5 * 10 ** -len((digits or "").partition(".")[2]) * scale
    before = _currencies().get((match["before"] or "").replace(" ", "").lower(), _NONE)
    start = match.end("before") if match["before"] and not before else match.start()
    signed, at = -number if match["sign"] else number, match.end()
    full = match["full"] and (_SPELT.get(match["full"].casefold()) or int(match["full"]))
    figure = Figure(start, at, (), signed * scale, slack, currencies=before, out_of=full or None)
    for _ in range(0 if before or full else _UNIT_WORDS):
        if not (word := _UNIT_WORD.match(match.string, at)):
            break
        after = match.string[match.end() : (at := word.end())].strip(" -")
        is_word = after.islower() and len(after) == 3 and after != "yen"  # "all" is no code
        money = _NONE if is_word else _currencies().get(after.lower(), _NONE)
        if (unit := _read_unit(after)) is not None or money:
            figure = replace(figure, end=at, unit=unit, currencies=money)
    return figure


@functools.lru_cache(maxsize=65536)
def _read_unit(written: str) -> Any:
    # Pint would multiply the words of "kg in".
    if " " in (name := re.sub(" per | ?/ ?", "/", written).replace("° ", "°")):
        name = re.sub(r"^(square|cubic|sq) ", r"\1~", name).replace(" ", "_").replace("~", " ")
    for spelling in name, name.lower():
        with contextlib.suppress(Exception):  # its parser raises all kinds
            unit = _units().parse_units(spelling.replace("degrees_", "degree_"))
            _units().Quantity(1.0, unit).to_base_units()  # some, as dB/km, fail only when used
            return unit if name else None
    return None


@functools.cache
def _units() -> Any:
    import pint  # it takes half a second, which texts without numbers need not wait

    return pint.UnitRegistry()


@functools.cache
def _currencies() -> dict[str, frozenset[str]]:
    """The codes that each sign, code and name may stand for, in lower case."""
    codes = defaultdict(set)
    for code in list_currencies():
        symbol = get_currency_symbol(code, "en")
        names = [get_currency_name(code, count, "en") for count in (1, 2)]
        nouns = [name.split()[-1] for name in names] if symbol != code else []
        for spelling in code, symbol, symbol[-1] * (symbol != code), *names, *nouns:
            codes[spelling.lower()].add(code)
    codes["us$"].add("USD")
    return {spelling: frozenset(each) for spelling, each in codes.items() if spelling}
