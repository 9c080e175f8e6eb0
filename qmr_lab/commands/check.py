"""``qmr-lab check``."""

from typing import Annotated

import typer

from ..errors import counted
from . import Format, FormatOption


def check(
    kb: Annotated[str, typer.Argument(help="A built-in name, or a folder, .zip or .xlsx.")],
    form: FormatOption = Format.table,
) -> None:
    """List a knowledge base's errors and warnings, with file and row. Errors exit with 2."""
    import qmr_lab as qmr

    from ..formats.tables import table_bytes
    from ..knowledge.faults import Fault

    report = qmr.check(kb)
    errors = int((report["severity"] == "error").sum())
    if form is Format.table:
        for severity, file, row, message in report.astype(object).where(report.notna(), None).to_numpy():
            typer.echo(f"{severity}: {Fault(message, file, row)}", err=severity == "error")
    else:
        typer.echo(table_bytes(report, form), nl=False)
    counts = {"error": errors, "warning": len(report) - errors}
    summary = ", ".join(counted(count, name) for name, count in counts.items())
    typer.echo(f"{kb}: {summary}.", err=bool(errors) or form is not Format.table)
    if errors:
        raise typer.Exit(2)
