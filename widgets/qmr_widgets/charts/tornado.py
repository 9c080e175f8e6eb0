"""Which numbers move one posterior most."""

from typing import Any

import altair as alt

from .style import BLUE, IN_ORDER, ORANGE, Rows, names_axis, numbered


def tornado_chart(rows: Rows) -> alt.LayerChart:
    """For the first rows of a sensitivity's ``tornado``. Each bar runs from the posterior as it is."""
    ticks = "format(datum.value, datum.value && datum.value < 1e-5 ? '.3~e' : '.4~p')"
    x: dict[str, Any] = {
        "title": "Posterior of the chosen disease",
        "scale": alt.Scale(zero=False),
        "axis": alt.Axis(labelExpr=ticks, tickCount=5, labelOverlap=True, labelSeparation=10),
    }
    bars = (
        numbered(rows)
        .transform_fold(["if_lower", "if_higher"], as_=["side", "then"])
        .transform_calculate(
            way="datum.side == 'if_lower' ? 'Number lowered' : 'Number raised'",
            to="datum.side == 'if_lower' ? datum.lower : datum.higher",
        )
        .mark_bar(height=16)
        .encode(
            alt.X("then:Q", **x),
            alt.X2("posterior:Q"),
            alt.Y("label:N", sort=IN_ORDER, axis=names_axis(width=52)),
            alt.Color(
                "way:N",
                title=None,
                scale=alt.Scale(domain=["Number lowered", "Number raised"], range=[ORANGE, BLUE]),
                legend=alt.Legend(orient="top"),
            ),
            tooltip=[
                alt.Tooltip("value:Q", title="from", format=".3~g"),
                alt.Tooltip("to:Q", format=".3~g"),
                alt.Tooltip("then:Q", title="posterior", format=".3~p"),
            ],
        )
    )
    return (bars + alt.Chart(rows).mark_rule().encode(alt.X("posterior:Q", **x))).properties(
        height=alt.Step(27)
    )
