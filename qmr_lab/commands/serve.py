"""``qmr-lab serve``."""

from typing import Annotated

import typer

from . import DEFAULT_KB, BrowserOption, KbOption, PortOption


def serve(
    dashboard: Annotated[
        str | None, typer.Argument(help="workbench, consultant, studio, practice or a lesson, to serve at /.")
    ] = None,
    kb: KbOption = DEFAULT_KB,
    port: PortOption = None,
    browser: BrowserOption = True,
    host: Annotated[
        str | None, typer.Option(help="Serve a room on this address (0.0.0.0 for all), behind a token.")
    ] = None,
    visitors: Annotated[int, typer.Option(min=1, help="The most pages that may be open at once.")] = 40,
) -> None:
    """Serve the dashboards and lessons. No internet is needed."""
    from qmr_widgets.server.app import run

    run(dashboard, kb, port, browser, host, visitors)
