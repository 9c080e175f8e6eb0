"""A sampler's running estimates."""

import altair as alt

from .style import IN_ORDER, Rows, numbered, wrapped


def convergence_chart(rows: Rows) -> alt.Chart:
    """For the ``trace`` of a simulation."""
    return (
        numbered(rows)
        .properties(height=150)
        .mark_line(point=True)
        .encode(
            alt.X("trials:Q", title="Trials so far", axis=alt.Axis(format="~s", tickCount=8)),
            alt.Y("posterior:Q", title="Estimate", axis=alt.Axis(format="%", tickCount=4)),
            alt.Color(
                "name:N", title=None, sort=IN_ORDER, legend=alt.Legend(labelExpr=wrapped("datum.label", 40))
            ),
            tooltip=["name:N", "trials:Q", alt.Tooltip("posterior:Q", format=".3f")],
        )
    )
