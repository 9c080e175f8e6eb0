"""The ``qmr-lab`` command. Each command imports the library only when it runs, so that --help is quick."""

import sys

import typer

from .commands.check import check
from .commands.convert import convert
from .commands.diagnose import diagnose
from .commands.evaluate import evaluate
from .commands.fit import fit
from .commands.lab import lab
from .commands.priors import priors
from .commands.serve import serve
from .errors import QmrError

app = typer.Typer(
    help="Bayesian diagnosis for teaching and knowledge engineering. Not for patient care.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(serve)
app.command()(lab)
app.command()(diagnose)
app.command()(evaluate)
app.command()(fit)
app.command()(check)
app.command()(convert)
app.command()(priors)


def main() -> None:
    """Bad input exits with 2 and one message on standard error."""
    try:
        app()
    except (QmrError, OSError) as error:
        print(f"qmr-lab: {error}", file=sys.stderr)
        sys.exit(2)
