"""One column of a table as text or as numbers, with which of its cells are blank."""

import numpy as np
import pandas as pd

from ..case import SEXES
from .cells import NOT_GIVEN, number, number_text, readings, tidy
from .faults import Fault, faults_in
from .schema import Column

_SEX_WORDS = SEXES | {"females": "female", "women": "female", "males": "male", "men": "male"}
_SEX_WORDS |= dict.fromkeys([*NOT_GIVEN, "all", "any", "both", "both sexes", "either", "total"], "")


def _distinct(cells: pd.Series) -> tuple[list[str], np.ndarray]:
    """The distinct cells as tidy text, and which one each row has. Long tables repeat a few values."""
    which, values = pd.factorize(cells.to_numpy(object))  # a missing cell gets -1, and so the last text
    return [*(number_text(v) if isinstance(v, float) else tidy(str(v)) for v in values), ""], which


def text_column(given: pd.DataFrame, column: Column, faults: list[Fault]) -> tuple[pd.Series, np.ndarray]:
    texts, which = _distinct(given[column.name])
    if words := _SEX_WORDS if column.name == "sex" else {word: word for word in column.choices}:
        wanted = " or ".join(dict.fromkeys(filter(None, words.values())))
        bad = np.array([bool(text) and text.casefold() not in words for text in texts])[which]
        faults += faults_in(
            given, bad, column.name, lambda row: f"'{given.at[row, column.name]}' is not {wanted}."
        )
        texts = [words.get(text.casefold(), text) for text in texts]
    cells = np.array(texts, object)
    return pd.Series(cells[which], given.index, "str"), (cells == "")[which]


def number_column(given: pd.DataFrame, column: Column, faults: list[Fault]) -> tuple[pd.Series, np.ndarray]:
    cells = given[column.name]
    if pd.api.types.is_any_real_numeric_dtype(cells):
        values = cells.to_numpy(float, na_value=np.nan)
        blank, unclear = np.isnan(values), np.zeros(len(cells), bool)
    else:
        texts, which = _distinct(cells)
        values, unclear = (array[which] for array in _parsed(texts, column, given.attrs.get("delimiter")))
        blank = np.array(
            [text.casefold() in NOT_GIVEN or text.casefold() in column.blanks for text in texts]
        )[which]
    numbers = pd.Series(values, given.index)
    good = numbers.between(column.low, column.high, "left" if column.below_high else "both")
    good &= np.isfinite(numbers) & (numbers == numbers.round() if column.whole else True)
    faults += faults_in(
        given, ~blank & ~good, column.name, lambda row: f"'{cells[row]}' is not {column.wanted}."
    )
    advice = "could have a decimal mark or a thousands separator. Write it without the separator, or add a 0."
    faults += faults_in(given, unclear, column.name, lambda row: f"'{cells[row]}' {advice}")
    return numbers.where(good), blank


def _parsed(texts: list[str], column: Column, delimiter: str | None) -> tuple[np.ndarray, np.ndarray]:
    """Each text's number, and whether it is ambiguous: "1,234" is, unless its column shows the mark."""
    if column.high < 1000:
        return np.array([number(text) for text in texts]), np.zeros(len(texts), bool)
    options = [readings(text) for text in texts]
    marks = {mark for option in options if len(option) == 1 for mark in option}
    values, unclear = [], []
    for text, option in zip(texts, options, strict=True):
        fitting = set(option.values())
        if len(fitting) > 1 and len(marks) == 1:
            fitting = {option[mark] for mark in marks}
        elif len(fitting) > 1 and column.whole:
            fitting = {value for value in fitting if value % 1 == 0}
        elif len(fitting) > 1 and "." in text and delimiter != ";":  # semicolons go with decimal commas
            fitting = {option["."]}
        values.append(min(fitting, default=np.nan))
        unclear.append(len(fitting) > 1)
    return np.array(values), np.array(unclear)


def percentages_as_probabilities(given: pd.DataFrame) -> pd.DataFrame:
    """A frequency of "80%" is a probability, not one of the five codes."""
    if "frequency" not in given or pd.api.types.is_numeric_dtype(given["frequency"]):
        return given
    texts, which = _distinct(given["frequency"])
    percent = np.array([text.endswith("%") for text in texts])[which]
    if not percent.any():
        return given
    stated = given.get("probability", pd.Series("", given.index)).astype(object)
    percent &= stated.isna() | (stated == "")
    return given.assign(
        probability=stated.mask(percent, given["frequency"]), frequency=given["frequency"].mask(percent)
    )
