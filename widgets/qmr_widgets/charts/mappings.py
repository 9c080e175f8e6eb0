"""A mapping against the paper's."""

from typing import Any

import altair as alt
from altair.typing import ChartType

from .style import BLUE, GREY, Rows

LEVEL = alt.X("level:O", title=None, axis=alt.Axis(labelAngle=0))


def frequency_chart(rows: Rows) -> ChartType:
    """For ``kb.mappings.table()``: the frequency mapping in blue, and Table 1 in grey."""
    return _against_paper(rows, "frequency")


def import_chart(rows: Rows) -> ChartType:
    """For ``kb.mappings.table()``: the import mapping in blue, and Table 2 with its errors in grey."""
    errors = (
        alt.Chart(rows)
        .transform_calculate(
            low="datum.paper_import - datum.paper_import_stderr",
            high="min(1, datum.paper_import + datum.paper_import_stderr)",
        )
        .mark_rule(color=GREY, strokeWidth=2)
        .encode(x=LEVEL, y="low:Q", y2="high:Q")
    )
    return errors + _against_paper(rows, "import")


def _against_paper(rows: Rows, mapping: str) -> ChartType:
    base = alt.Chart(rows).encode(x=LEVEL)
    y: dict[str, Any] = {
        "title": None,
        "scale": alt.Scale(domain=[0, 1]),
        "axis": alt.Axis(values=[0, 0.5, 1]),
    }
    return alt.layer(
        base.mark_line(color=GREY, strokeDash=[4, 3]).encode(alt.Y(f"paper_{mapping}:Q", **y)),
        base.mark_line(color=BLUE, point=alt.OverlayMarkDef(color=BLUE, size=45)).encode(
            alt.Y(f"{mapping}:Q", **y)
        ),
    ).properties(height=118)
