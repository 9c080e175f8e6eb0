"""A knowledge base as a folder of CSV tables."""

from os import PathLike
from pathlib import Path

from ..errors import refuse
from ..knowledge.base import KnowledgeBase
from ..knowledge.schema import REQUIRED_TABLES, SCHEMAS
from ..knowledge.settings import Settings
from ..knowledge.tables import Tables
from ..storage import replacing
from .cases import cases_text, read_cases
from .settings import read_settings, settings_text
from .tables import read_table
from .text import File


def read_kb(folder: Path) -> KnowledgeBase:
    files = {path.name.casefold(): File.read(path) for path in folder.iterdir() if path.is_file()}
    refuse([f"{folder} has no {name}.csv." for name in REQUIRED_TABLES if f"{name}.csv" not in files])
    settings = read_settings(files["kb.toml"]) if "kb.toml" in files else Settings(title=folder.name)
    tables = {name: read_table(files[f"{name}.csv"]) for name in SCHEMAS if f"{name}.csv" in files}
    cases = read_cases(files["cases.jsonl"]) if "cases.jsonl" in files else []
    return KnowledgeBase(Tables.of(tables), settings, tuple(cases))


def save_kb(kb: KnowledgeBase, target: str | PathLike[str]) -> None:
    texts = {f"{name}.csv": table.to_csv(index=False) for name, table in kb.tables.frames.items()}
    texts |= {"kb.toml": settings_text(kb.settings), "cases.jsonl": cases_text(kb.cases)}
    for name, text in texts.items():
        with replacing(Path(target) / name) as draft:
            draft.write_text(text, encoding="utf-8")
