"""Charts for the lessons."""

import altair as alt

from qmr_lab.teaching.bayes import GROUPS

from .style import BLUE, ORANGE, PURPLE, RED, Rows, index_as_column

ACROSS = 50
PERSON = "M0-1a.36.36 0 1 0 .01 0M-.55 1V.2q0-.4.4-.4h.3q.4 0 .4.4V1z"


def icon_array(rows: Rows) -> alt.Chart:
    """For ``teaching.natural_frequencies``: a figure a person, with the positive results first."""
    colours = alt.Scale(domain=GROUPS, range=[RED, BLUE, PURPLE, "#8c939d55"])
    return (
        alt.Chart(index_as_column(rows), height=alt.Step(15))
        .transform_window(end="sum(people)", frame=[None, 0])
        .transform_calculate(person="sequence(datum.end - datum.people, datum.end)")
        .transform_flatten(["person"])
        .transform_calculate(across=f"datum.person % {ACROSS}", down=f"floor(datum.person / {ACROSS})")
        .mark_point(shape=PERSON, filled=True, size=185, opacity=1, aria=False)
        .encode(
            alt.X("across:O", axis=None),
            alt.Y("down:O", axis=None),
            alt.Color("test result:N", title=None, scale=colours, legend=alt.Legend(orient="top")),
        )
    )


def cancellation_chart(rows: Rows) -> alt.LayerChart:
    """For ``teaching.cancellation``: each method's error, as a multiple of the true value."""
    errors = (
        alt.Chart(index_as_column(rows))
        .transform_calculate(
            Quickscore='max(1e-16, datum["Quickscore error"])', Sweep='max(1e-16, datum["sweep error"])'
        )
        .transform_fold(["Quickscore", "Sweep"])
        .mark_line(point=True)
        .encode(
            alt.X("present findings:O", title="Present findings", axis=alt.Axis(labelAngle=0)),
            alt.Y("value:Q", title="Error ÷ true value", scale=alt.Scale(type="log")).axis(format=".0e"),
            alt.Color("key:N", title=None, scale=alt.Scale(range=[ORANGE, BLUE])).legend(orient="top"),
        )
    )
    useless = alt.Chart(index_as_column(rows)).transform_aggregate(rows="count()").encode(y=alt.datum(1))
    label = useless.mark_text(text="Error as large as the answer", align="left", x=6, dy=-9)
    return alt.LayerChart(layer=[errors, useless.mark_rule(strokeDash=[4, 3]), label], height=220)
