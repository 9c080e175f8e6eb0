"""A consultation as one HTML file, with no script and nothing to fetch."""

import json
import platform
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import altair as alt
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

import qmr_lab as qmr
from qmr_lab.consult.belief import Assumed
from qmr_lab.consult.wording import strongest
from qmr_lab.observation import names_of, with_ids

from .charts.grids import timeline_chart
from .charts.reasons import network_chart, weights_chart
from .kit.text import percent

EXPLAINED = 3  # leading diseases that get their weights of evidence
PACKAGES = ("qmr-lab", "numpy", "scipy", "pandas", "numba", "altair")
DRAW = "import json, sys, vl_convert as v; print(json.dumps([*map(v.vegalite_to_svg, json.load(sys.stdin))]))"


def report(
    kb: qmr.KnowledgeBase, case: qmr.Case, steps: Sequence[str] = (), assume: Assumed = None, seed: int = 0
) -> str:
    """The case, differential, reasons, mappings, seed and versions. ``steps`` add a timeline."""
    result = qmr.differential(kb, case, assume, seed)
    case, table = with_ids(kb.network, case), result.table()
    explained = table.index[: EXPLAINED if case.present or case.absent else 0]
    weights = [qmr.weights_of_evidence(kb, case, disease, assume, seed) for disease in explained]
    network, *drawn = _as_svg(
        [
            network_chart(qmr.case_network(kb, case, assume=assume, seed=seed)),
            *(weights_chart(strongest(it)) for it in weights),
            *([timeline_chart(qmr.timeline(kb, case, steps, assume=assume, seed=seed))] if steps else []),
        ]
    )
    diseases, findings = kb.tables.diseases, kb.tables.findings
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["percent"] = percent
    return environment.from_string(Path(__file__).with_name("report.html.j2").read_text("utf-8")).render(
        kb=kb,
        case=case,
        seed=seed,
        result=result,
        present=names_of(findings, case, case.present),
        absent=names_of(findings, case, case.absent),
        assumed=[(kb.diseases.at[diseases.resolve(it), "name"], so) for it, so in (assume or {}).items()],
        reasons=[
            (name, qmr.in_words(it, name), chart)
            for name, it, chart in zip(table["name"], weights, drawn, strict=False)
        ],
        timeline=drawn[-1] if steps else "",
        estimated=any(it["estimated"].any() for it in weights),
        network=network,
        causes=qmr.likeliest_causes(kb, case, assume, seed),
        hypotheses=qmr.hypotheses(kb, case, 5, assume, seed),
        versions={"Python": platform.python_version()} | {name: version(name) for name in PACKAGES},
    )


def _as_svg(charts: list[alt.LayerChart]) -> list[Markup]:
    """Drawn in a process of their own, since vl-convert would cost the kernel 100 MB for good."""
    sized = (
        chart.properties(width=760, autosize={"type": "fit-x", "contains": "padding"}) for chart in charts
    )
    with alt.data_transformers.enable("default", max_rows=None):
        specs = [
            it.configure_view(stroke=None).configure_axis(labelFontSize=12).to_dict(False) for it in sized
        ]
    done = subprocess.run(
        [sys.executable, "-P", "-c", DRAW],
        input=json.dumps(specs),
        capture_output=True,
        text=True,
        check=True,
    )
    return [Markup(svg) for svg in json.loads(done.stdout)]  # Vega has escaped the names
