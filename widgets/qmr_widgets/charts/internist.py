"""Where INTERNIST-1's points come from."""

import altair as alt
from altair.typing import ChartType

from .style import APART, BLUE, GREEN, ORANGE, PURPLE, RED, SHOWN, Rows, names_axis

TERMS = {
    "evoking": ("Present", BLUE),
    "absent": ("Absent", ORANGE),
    "unexplained": ("Unexplained", RED),
    "linked": ("Linked", GREEN),
    "prior": ("Prior", PURPLE),
}


def score_chart(rows: Rows) -> ChartType:
    """For one stage of the ``trace`` of ``internist``: each term as a bar, and their sum as a tick."""
    labels, colours = zip(*TERMS.values(), strict=True)
    name = "(datum.true ? '★ ' : '') + datum.name"
    label = f"{name} + ': ' + format(datum.score, '.0f') + {APART} + datum.disease"
    line = alt.Y("label:N", sort=alt.EncodingSortField("score", "max", "descending"))
    base = (
        alt.Chart(rows)
        .transform_calculate(label=label, **{title: f"datum.{term}" for term, (title, _) in TERMS.items()})
        .encode(line.axis(names_axis(SHOWN, 26, room=3)))
    )
    legend = alt.Legend(title=None, orient="top", columns=3)
    bars = (
        base.transform_fold(list(labels), ["term", "points"])
        .mark_bar(height=16)
        .encode(
            alt.X("points:Q", title="Points. The tick is their sum.", axis=alt.Axis(tickCount=4)),
            alt.Color("term:N", scale=alt.Scale(domain=labels, range=colours), legend=legend),
            tooltip=["name:N", "verdict:N", "term:N", alt.Tooltip("points:Q", format=".1f")],
        )
    )
    total = base.mark_rule(strokeWidth=3, yOffset=-11, y2Offset=11).encode(x="score:Q", y2="label:N")
    return (bars + total).properties(height=alt.Step(41))
