"""What the commands that work on labelled cases share."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import progress
from ..errors import QmrError
from . import Format

if TYPE_CHECKING:
    import pandas as pd

    from ..case import Case
    from ..knowledge.base import KnowledgeBase

CasesArgument = Annotated[
    Path | None,
    typer.Argument(help="Cases or phenopackets with diagnoses. Default: the knowledge base's own."),
]
MapOption = Annotated[
    Path | None, typer.Option(help="A table from the cases' diagnoses to the knowledge base's diseases.")
]
SimulateOption = Annotated[int | None, typer.Option(help="Use so many simulated cases in place of a file.")]
JobsOption = Annotated[int, typer.Option(min=1, max=256, help="Processes that share the cases.")]


def cases_for(
    kb: "KnowledgeBase", casefile: Path | None, simulate: int | None, seed: int
) -> Sequence["Case"]:
    import qmr_lab as qmr

    if simulate is None:
        return qmr.load_cases(casefile) if casefile else kb.cases
    if casefile:
        raise QmrError("Give a file of cases or --simulate, not both.")
    return qmr.simulate_cases(kb, simulate, seed=seed)


@contextmanager
def working(what: str, jobs: int) -> Iterator[None]:
    """Share the work among processes, behind a progress bar if standard error is a terminal."""
    import joblib
    from tqdm import tqdm

    with (
        tqdm(desc=what, total=1, leave=False, disable=None, bar_format="{l_bar}{bar}| {elapsed}") as bar,
        progress.listening(lambda fraction: bar.update(fraction - bar.n)),
        joblib.parallel_config(n_jobs=jobs),
    ):
        yield


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """For JSON, which has null in place of an infinite rank."""
    table = table.reset_index() if table.index.name else table
    return json.loads(table.to_json(orient="records", double_precision=15))


def show(
    form: Format, text: str, summary: Mapping[str, Any], table: "pd.DataFrame", notes: Sequence[str]
) -> None:
    """Print the text, the summary as JSON, or the table as CSV with the notes on standard error."""
    from ..formats.tables import table_bytes

    if form is Format.csv:
        typer.echo(table_bytes(table, ".csv"), nl=False)
        for note in notes:
            typer.echo(note, err=True)
    else:
        print(json.dumps(summary) if form is Format.json else text)
