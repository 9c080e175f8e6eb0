"""Probabilities in a grid, each cell a bar: either answer to a question, a timeline and the spreadsheet."""

from typing import Any

import altair as alt

from .style import BLUE, GREEN, GREY, ORANGE, Rows, names_axis, percent, wrapped

APART = "'\u2063'"  # what follows it keeps two labels of one wording apart, and is not shown
SHOWN = f"split(datum.label, {APART})[0]"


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
    return alt.Chart(with_ids(rows))


def with_ids(rows: Rows) -> Rows:
    """The rows with a named index as a column, since Altair drops an index."""
    return rows if isinstance(rows, alt.NamedData) or not rows.index.name else rows.reset_index()


def _grid(cells: alt.Chart, colour: Any, step: int) -> alt.LayerChart:
    """``cells`` have a row, a column and a value. Rows and columns keep their order."""
    room = "max(7, floor(bandwidth('x') / 6.6))"
    lines = wrapped(SHOWN, 999).replace("999", f"' + {room} + '")
    header = alt.Axis(
        orient="top",
        title=None,
        ticks=False,
        domain=False,
        labelAngle=0,
        labelExpr=lines,
        labelFontSize=12,
        labelLimit=0,
        labelLineHeight=13,
        labelPadding=alt.ExprRef("4"),
        labelBaseline="bottom",
    )
    base = cells.transform_calculate(text=percent("datum.value")).encode(
        alt.X("column:N", sort=None, axis=header, scale=alt.Scale(paddingInner=0.06)),
        alt.Y("row:N", sort=None, axis=names_axis(SHOWN, 36), scale=alt.Scale(paddingInner=0.14)),
    )
    return alt.LayerChart(
        layer=[
            base.mark_rect(color="#888", opacity=0.09),
            base.mark_bar(
                opacity=0.55, align="left", width=alt.ExprRef("datum.value * bandwidth('x')")
            ).encode(alt.X("column:N", sort=None, bandPosition=0), color=colour),
            base.mark_text().encode(text="text:N"),
        ],
        height=alt.Step(step),
    )
