"""Probabilities in a grid, each cell a bar: either answer to a question, a timeline and the spreadsheet."""

from typing import Any

import altair as alt

from .style import (
    APART,
    BLUE,
    GREEN,
    GREY,
    IN_ORDER,
    ORANGE,
    SHOWN,
    Rows,
    index_as_column,
    names_axis,
    percent,
    wrapped,
)


def answers_chart(rows: Rows) -> alt.LayerChart:
    """For ``qmr.answers``."""
    titles = {"now": "Now", "if_present": "If present", "if_absent": "If absent"}
    cells = (
        _chart(rows)
        .transform_fold(list(titles), as_=["answer", "value"])
        .transform_filter("isValid(datum.value)")
        .transform_calculate(row=f"datum.name + {APART} + datum.disease", column=f"{titles}[datum.answer]")
    )
    scale = alt.Scale(domain=list(titles), range=[GREY, BLUE, ORANGE])
    return _grid(cells, alt.Color("answer:N", scale=scale, legend=None), 28)


def timeline_chart(rows: Rows) -> alt.LayerChart:
    """For ``qmr.timeline``."""
    step = "datum.step ? datum.step + '. ' + datum.question + ': ' + datum.answer : datum.question"
    cells = _chart(rows).transform_calculate(
        row=step, column=f"datum.name + {APART} + datum.disease", value="datum.posterior"
    )
    return _grid(cells, alt.value(GREEN), 30)


def spreadsheet_chart(rows: Rows) -> alt.LayerChart:
    """For the ``table()`` of ``qmr.spreadsheet``."""
    cells = _chart(rows).transform_calculate(
        row=f"datum.name + {APART} + datum.finding",
        column=f"datum.disease_name + {APART} + datum.disease",
        value="datum.probability",
    )
    return _grid(cells, alt.value(BLUE), 30)


def _chart(rows: Rows) -> alt.Chart:
    return alt.Chart(index_as_column(rows))


def _grid(cells: alt.Chart, colour: Any, step: int) -> alt.LayerChart:
    """``cells`` have a row, a column and a value. Rows and columns keep their order."""
    letters = "' + floor(56 / datum.columns) + '"  # that fit on a line of a header
    base = (
        cells.transform_window(order="row_number()")
        .transform_joinaggregate(first="min(order)", groupby=["column"])
        .transform_joinaggregate(columns="distinct(column)")
        .transform_window(end="dense_rank()", sort=[alt.SortField("first")])
        .transform_calculate(
            start="datum.end - 1",
            full="datum.end - 0.05",
            tip="datum.start + 0.95 * datum.value",
            text=percent("datum.value"),
        )
        .encode(alt.X("start:Q", axis=None, scale=alt.Scale(nice=False, zero=True)))
    )
    line = base.encode(alt.Y("row:N", sort=IN_ORDER, axis=names_axis(SHOWN, 32)))
    lines = wrapped(f"replace(split(datum.column, {APART})[0], /-(\\w{{7}})/g, '- $1')", letters)
    header = base.transform_filter("datum.order == datum.first").mark_text(
        align="left",
        fontSize=12,
        limit=alt.ExprRef("width / datum.columns"),
        lineHeight=13,
        text=alt.ExprRef(lines),
        dy=alt.ExprRef(f"4 - 13 * length({lines})"),
    )
    layers = [
        line.mark_bar(height=step - 6, color="#888", opacity=0.09, aria=False).encode(x2="full:Q"),
        line.mark_bar(height=step - 6, opacity=0.55).encode(x2="tip:Q", color=colour),
        line.mark_text(align="left", dx=5).encode(text="text:N"),
        header.encode(y=alt.value(0)),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(step))
