"""``qmr-lab convert``."""

from pathlib import Path
from typing import Annotated

import typer


def convert(
    source: Annotated[str, typer.Argument(help="A knowledge base, 'template', cases, or a phenotype.hpoa.")],
    target: Annotated[
        Path,
        typer.Argument(help="A folder, .zip, .xlsx or .xmlbif; for cases, .jsonl, .json, .csv or .xlsx."),
    ],
    table: Annotated[
        str | None,
        typer.Option(help="Write only this table, such as links or cases, as .csv, .json or .xlsx."),
    ] = None,
    case: Annotated[
        str | None, typer.Option(help="For .xmlbif, only this case's part: its id, or a file with one case.")
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(help="The hp.obo for a phenotype.hpoa. By default, the one beside it.")
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(help="Whose diseases to take from a phenotype.hpoa: ORPHA (default) or OMIM."),
    ] = None,
) -> None:
    """Write a knowledge base or cases in another format."""
    import qmr_lab as qmr

    qmr.convert(source, target, table, case, ontology, database)
    print(f"Saved to {target}.")
