"""Show Altair charts with no network: Vega goes to a page once, and a chart's rows are swapped in place."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import altair as alt
import anywidget
import pandas as pd
import traitlets

from qmr_lab.storage import cached

from ..charts.style import PALETTE, Rows, index_as_column
from .style import asset

ChartOf = Callable[[Rows], alt.TopLevelMixin]


def vega_bundle() -> Path:
    """Vega, Vega-Lite and Vega-Embed as one script. Built once, since vl-convert costs a kernel 100 MB."""

    def build(target: Path) -> None:
        import vl_convert

        target.write_text(vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;"), encoding="utf-8")

    return cached(f"vega-{version('vl-convert-python')}.js", build)


class View(anywidget.AnyWidget):
    """A Vega-Lite specification on the page. ``rows`` is the JSON of its data set of that name."""

    _esm = asset("chart.js")
    _css = asset("chart.css")
    spec = traitlets.Dict().tag(sync=True)
    rows = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    palette = traitlets.List(PALETTE).tag(sync=True)

    def __init__(self, spec: dict[str, Any], rows: str | None = None) -> None:
        super().__init__(spec=spec, rows=rows)
        self.on_msg(lambda *_: self.send("vega", [vega_bundle().read_bytes()]))


class Chart(View):
    """A chart that follows changing rows. It takes no room until it has some."""

    def __init__(self, chart_of: ChartOf) -> None:
        super().__init__(prepare(chart_of), "[]")

    def show(self, rows: pd.DataFrame | None = None) -> None:
        """Draw these rows, with a named index as a column. None clears the chart."""
        self.rows = (
            "[]" if rows is None else index_as_column(rows).to_json(orient="records", double_precision=15)
        )


def show(chart: alt.TopLevelMixin) -> View:
    """Any Altair chart, drawn offline in JupyterLab or Voila."""
    with alt.data_transformers.enable("default", max_rows=None):
        return View(chart.to_dict())


@cache
def prepare(chart_of: ChartOf) -> dict[str, Any]:
    """The specification of a chart, with a place for its rows."""
    return chart_of(alt.NamedData("rows")).to_dict(validate=False)
