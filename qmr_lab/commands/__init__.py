"""One command a file, and the options that several share."""

from enum import StrEnum
from typing import Annotated

import typer

from ..inference import METHODS

DEFAULT_KB = "internal-medicine"


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


KbOption = Annotated[str, typer.Option("--kb", help="A built-in name, or a folder, .zip or .xlsx.")]
MethodOption = Annotated[str, typer.Option(help=f"One of {', '.join(METHODS)}.")]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False)]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same answer.")]
PortOption = Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first that is free.")]
BrowserOption = Annotated[bool, typer.Option(help="Open a browser.")]
