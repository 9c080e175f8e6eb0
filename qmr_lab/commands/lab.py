"""``qmr-lab lab``."""

import shutil
from pathlib import Path
from typing import Annotated, Any

import typer

from . import BrowserOption, PortOption


def lab(
    folder: Annotated[Path, typer.Argument(help="Where your notebooks live.")] = Path("qmr-notebooks"),
    port: PortOption = None,
    browser: BrowserOption = True,
) -> None:
    """Copy the notebooks to a folder and open JupyterLab there. Your work is never overwritten."""
    from jupyterlab.labapp import LabApp

    copy_notebooks(folder)
    server = LabApp.initialize_server(
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            f"--ServerApp.open_browser={browser}",
            f"--LabApp.open_browser={browser}",
            "--ServerApp.allow_root=True",
            # JupyterLab would otherwise ask the internet for news, updates and extensions.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *([f"--ServerApp.port={port}", "--ServerApp.port_retries=0"] if port else []),
        ]
    )
    server.web_app.settings["page_config_hook"] = _without_news
    server.start()


def _without_news(_: object, page: dict[str, Any]) -> dict[str, Any]:
    """Drop the pop-up that offers Jupyter's news, for this server only."""
    news = "@jupyterlab/apputils-extension:announcements"
    return {**page, "disabledExtensions": [*page["disabledExtensions"], news]}


def copy_notebooks(folder: Path) -> None:
    """Copy each notebook that the folder does not have yet."""
    from ..storage import BUNDLED

    for source in (BUNDLED / "notebooks").glob("*/*.ipynb"):
        target = folder / source.parent.name / source.name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
