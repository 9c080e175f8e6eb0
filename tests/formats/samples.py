"""A small knowledge base with every table and awkward text, and ways to compare and alter it."""

import shutil
from pathlib import Path

import pandas as pd

from qmr_lab.formats.text import File

VERSION_1 = Path(__file__).parent / "version-1"


def file(name, text, encoding="utf-8"):
    return File(name, text.encode(encoding))


def copy_of_version_1(folder, **texts):
    """The sample in a new folder, with these tables in place of its own."""
    shutil.copytree(VERSION_1, folder, dirs_exist_ok=True)
    for name, text in texts.items():
        (folder / {"kb": "kb.toml", "cases": "cases.jsonl"}.get(name, f"{name}.csv")).write_text(
            text, "utf-8"
        )
    return folder


def assert_same(one, other):
    assert one.settings == other.settings
    assert tuple(one.cases) == tuple(other.cases)
    for name in one.tables.frames:
        tables = (kb.tables[name].reset_index(drop=True) for kb in (one, other))
        pd.testing.assert_frame_equal(*tables, check_exact=True, check_column_type=False)
