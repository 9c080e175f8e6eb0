"""Expected utility against the probability of a disease."""

import altair as alt

from .style import IN_ORDER, Rows, numbered, percent, wrapped


def decision_chart(rows: Rows) -> alt.LayerChart:
    """For the ``curves`` of ``qmr.decide``. At any probability the highest line is the best course."""
    x = alt.X("probability:Q", title="Probability of the disease", axis=alt.Axis(format="%", tickCount=5))
    lines = (
        numbered(rows)
        .mark_line(strokeWidth=2.5)
        .encode(
            x,
            alt.Y(
                "utility:Q", title="Expected utility", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=4)
            ),
            alt.Color(
                "action:N", title=None, sort=IN_ORDER, legend=alt.Legend(labelExpr=wrapped("datum.label", 18))
            ),
        )
    )
    now = (
        alt.Chart(rows)
        .transform_aggregate(probability="min(now)")
        .transform_calculate(text=f"'This patient: ' + ({percent('datum.probability')})")
        .encode(x)
    )
    side = alt.ExprRef("datum.probability < 0.5 ? 'left' : 'right'")
    return alt.LayerChart(
        layer=[
            lines,
            now.mark_rule(strokeDash=[4, 3]),
            now.mark_text(align=side, dy=-9).encode(y=alt.value(0), text="text:N"),
        ],
        height=150,
    )
