"""Why the differential is as it is: weights of evidence, and the case's part of the network."""

from typing import Any

import altair as alt

from .style import (
    APART,
    BLUE,
    GREY,
    IN_ORDER,
    ORANGE,
    SHOWN,
    Rows,
    index_as_column,
    names_axis,
    numbered,
    percent,
    wrapped,
)

LONGEST = 6  # a bar stops at a millionfold; its label goes on
NAMES = 205  # pixels for the names on each side of the network


def weights_chart(rows: Rows) -> alt.LayerChart:
    """For ``qmr.weights_of_evidence``. The axis is logarithmic, so equal steps multiply the odds equally."""
    factor = "format(pow(10, abs(datum.weight)), abs(datum.weight) < 9 ? ',.2~r' : '.0e')"
    base = (
        numbered(index_as_column(rows))
        .transform_calculate(
            label=f"datum.name + (datum.state == 'absent' ? ': absent' : '') + {APART} + datum.finding",
            settles="!isValid(datum.weight) || !isFinite(datum.weight)",
            bar=f"datum.settles ? (datum.ratio === 0 ? -1 : 1) * {LONGEST} "
            f": clamp(datum.weight, -{LONGEST}, {LONGEST})",
            text="datum.settles ? (datum.bar < 0 ? 'rules it out' : 'proves it') "
            f": (datum.bar < 0 ? '÷' : '×') + {factor}",
            text_at="max(datum.bar, 0)",
        )
        .transform_joinaggregate(high="max(bar)", low="min(bar)")
        .transform_calculate(edge="max(datum.high, 0.5) + 0.2 * (max(datum.high, 0.5) - min(datum.low, 0))")
        .encode(alt.Y("label:N", sort=IN_ORDER, axis=names_axis(SHOWN, 42)))
    )
    ticks = "datum.value ? (datum.value < 0 ? '÷' : '×') + format(pow(10, abs(datum.value)), ',.2~r') : '×1'"
    axis = alt.Axis(labelExpr=ticks, values=list(range(-LONGEST, LONGEST + 1)), labelOverlap=True)
    x = alt.X("bar:Q", title="Effect on the odds", axis=axis, scale=alt.Scale(nice=False))
    return alt.LayerChart(
        layer=[
            base.mark_bar(height=17).encode(
                x, color=alt.when("datum.bar < 0").then(alt.value(ORANGE)).otherwise(alt.value(BLUE))
            ),
            base.mark_text(align="left", dx=5).encode(x="text_at:Q", text="text:N"),
            base.mark_point(opacity=0).encode(x="edge:Q"),
        ],
        height=alt.Step(27),
    )


def network_chart(rows: Rows) -> alt.LayerChart:
    """For ``qmr.case_network``. An arc is as wide as its link, and blue as far as it produced the finding."""
    left, right = alt.value(NAMES), alt.value(alt.expr(f"width - {NAMES + 30}"))
    base = alt.Chart(rows).encode(alt.Y("place:Q", axis=None, scale=alt.Scale(domain=[1, 0])))
    arcs = base.transform_filter("datum.kind == 'arc'").encode(
        x=left,
        x2=right,
        y2="to:Q",
        strokeWidth=alt.StrokeWidth("link:Q", scale=alt.Scale(domain=[0, 1], range=[1, 5]), legend=None),
        tooltip=["name:N", alt.Tooltip("link:Q", format=".2~%"), alt.Tooltip("probability:Q", format=".0%")],
    )
    label = f"datum.name + (datum.kind == 'disease' ? ': ' + ({percent('datum.probability')}) : '')"
    nodes = base.transform_calculate(lines=wrapped(f"(datum.state == 'absent' ? 'No: ' : '') + {label}", 30))
    causes = nodes.transform_filter("datum.kind == 'disease' || datum.kind == 'leak'").encode(x=left)
    effects = nodes.transform_filter("datum.kind == 'finding'").encode(x=right)
    centred: dict[str, Any] = {
        "lineHeight": 12,
        "fontSize": 12,
        "dy": alt.ExprRef("-6 * (length(datum.lines) - 1)"),
    }
    strength = alt.Opacity("probability:Q", scale=alt.Scale(domain=[0, 1], range=[0, 1]), legend=None)
    return alt.LayerChart(
        layer=[
            arcs.transform_filter("datum.state == 'absent'").mark_rule(
                color=ORANGE, opacity=0.3, strokeDash=[5, 4]
            ),
            arcs.transform_filter("datum.state == 'present'").mark_rule(color=GREY, opacity=0.22),
            arcs.mark_rule(color=BLUE).encode(strength),
            causes.mark_point(size=240, color=GREY, fill="white", opacity=1),
            causes.transform_filter("datum.kind == 'disease'")
            .mark_circle(size=240, color=BLUE)
            .encode(strength),
            effects.mark_square(size=130, opacity=1).encode(
                color=alt.when("datum.state == 'absent'").then(alt.value(ORANGE)).otherwise(alt.value(BLUE))
            ),
            causes.mark_text(align="right", dx=-14, **centred).encode(text="lines:N"),
            effects.mark_text(align="left", dx=12, **centred).encode(text="lines:N"),
        ],
        height=470,
    )
