"""``qmr-lab diagnose``."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import QmrError
from . import DEFAULT_KB, Format, FormatOption, KbOption, MethodOption, SeedOption

if TYPE_CHECKING:
    from ..case import Case
    from ..result import Result


def diagnose(
    casefile: Annotated[Path, typer.Argument(help="Cases or phenopackets.")],
    kb: KbOption = DEFAULT_KB,
    method: MethodOption = "auto",
    form: FormatOption = Format.table,
    seed: SeedOption = 0,
    top: Annotated[
        int | None, typer.Option(min=1, help="Diseases a case. Default: 10 in a table, else all.")
    ] = None,
) -> None:
    """Rank the diseases for each case in a file."""
    import pandas as pd

    import qmr_lab as qmr

    cases, knowledge = qmr.load_cases(casefile), qmr.load_kb(kb)
    answers = []
    for case in cases:
        try:
            answers.append((case, qmr.diagnose(knowledge, case, method, seed)))
        except QmrError as error:
            raise QmrError(f"{casefile}, case {case.id}: {error}") from None

    if form is Format.json:
        print(json.dumps([_record(case, result, top) for case, result in answers]))
    elif form is Format.csv:
        from ..formats.tables import table_bytes

        tables = [result.table(top).assign(method=result.method) for _, result in answers]
        table = pd.concat(tables, keys=[case.id for case in cases], names=["case"])
        typer.echo(table_bytes(table.reset_index(), ".csv"), nl=False)
        for case, result in answers:
            for note in result.notes:
                typer.echo(f"{case.id}: {note}", err=True)
    else:
        for case, result in answers:
            table = result.table(top or 10).reset_index().to_string(index=False, float_format="{:.4g}".format)
            print(
                f"Case {case.id}, by {result.method}",
                table,
                *(f"Note: {n}" for n in result.notes),
                "",
                sep="\n",
            )
        print("Not for patient care.", knowledge.settings.provenance)


def _record(case: "Case", result: "Result", top: int | None) -> dict[str, Any]:
    return {
        "id": case.id,
        "method": result.method,
        "ranking": result.ranking.iloc[:top].to_dict(),
        "posterior": None if result.posterior is None else result.posterior.iloc[:top].to_dict(),
        "notes": result.notes,
    }
