"""Several methods' answers, with each disease on one line."""

from typing import Any

import altair as alt
from altair.typing import ChartType

from .style import APART, BLUE, GREEN, ORANGE, PURPLE, SHOWN, SKY, Rows, names_axis, percent

COLOURS = {"tb": BLUE, "itb": ORANGE, "simulation": PURPLE, "auto": GREEN, "internist": SKY}
BAR = "(datum.last < 4 ? 0.55 : 0.45)"  # the share of a column that a probability of 1 fills


def side_by_side_chart(rows: Rows) -> ChartType:
    """For ``qmr.side_by_side``. A star marks a true diagnosis; a whisker is two standard errors."""
    x: dict[str, Any] = {"axis": None, "scale": alt.Scale(nice=False, zero=True)}
    base = (
        alt.Chart(rows)
        .transform_joinaggregate(last="max(column)")
        .transform_calculate(
            start="datum.column",
            end="datum.column + 1",
            label=f"(datum.true ? '★ ' : '') + datum.name + {APART} + datum.disease",
            share="isValid(datum.posterior) ? datum.posterior : datum.concluded ? 1 / datum.rank : 0",
            tip=f"datum.column + {BAR} * datum.share",
            low=f"datum.column + {BAR} * max(0, datum.posterior - 2 * datum.stderr)",
            high=f"datum.column + {BAR} * min(1, datum.posterior + 2 * datum.stderr)",
            text_at="max(datum.tip, isValid(datum.stderr) ? datum.high : 0)",
            place="datum.concluded ? 'rank ' + datum.rank : isValid(datum.rank) ? '–' : ''",
            text=f"isValid(datum.posterior) ? ({percent('datum.posterior')}) : datum.place",
            spoken="datum.name + ', ' + datum.title + ': ' + datum.text",
        )
        .encode(x=alt.X("start:Q", **x))
    )
    line = base.encode(y=alt.Y("label:N", sort=alt.EncodingSortField("line", "min"), axis=names_axis(SHOWN)))
    colour = alt.Color(
        "method:N", legend=None, scale=alt.Scale(domain=list(COLOURS), range=list(COLOURS.values()))
    )
    header = base.transform_filter("datum.line == 0").encode(y=alt.value(0))
    return alt.layer(
        line.mark_bar(
            height=alt.RelativeBandSize(0.96), color="#888", aria=False, opacity=0.07, x2Offset=-6
        ).encode(x2="end:Q"),
        line.mark_bar(aria=False, height=18, cornerRadiusEnd=2).encode(
            x2="tip:Q",
            color=colour,
            opacity=alt.when("isValid(datum.posterior)").then(alt.value(1)).otherwise(alt.value(0.55)),
            tooltip=["name:N", "rank:Q", alt.Tooltip("posterior:Q", format=".3g")],
        ),
        line.transform_filter("datum.stderr > 0")
        .mark_rule(aria=False, strokeWidth=1.5)
        .encode(x=alt.X("low:Q", **x), x2="high:Q"),
        line.mark_text(align="left", dx=5).encode(
            x=alt.X("text_at:Q", **x), text="text:N", description="spoken:N"
        ),
        header.mark_text(align="left", dy=-42, fontWeight="bold", fontSize=14).encode(text="title:N"),
        header.mark_text(align="left", dy=-25, fontSize=12, opacity=0.8, lineBreak="\n").encode(
            text="subtitle:N"
        ),
    ).properties(height=alt.Step(29))
