"""The style sheets and scripts of the kit."""

from functools import cache
from pathlib import Path

import ipywidgets as widgets


def asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


@cache
def stylesheet() -> widgets.HTML:
    """An invisible widget that carries the theme. Every panel shows the same one."""
    return widgets.HTML(f"<style>{asset('theme.css')}</style>", layout={"display": "none"})
