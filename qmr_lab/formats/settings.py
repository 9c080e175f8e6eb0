"""kb.toml, and the same as a workbook's sheet; also a file of mappings alone, which is a part of it."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from math import isnan
from typing import Any

import pandas as pd
import tomli_w

from ..errors import QmrError
from ..knowledge.cells import key, number
from ..knowledge.faults import Fault, FileError
from ..knowledge.mappings import Mappings
from ..knowledge.reporting import Reporting
from ..knowledge.schema import Column, Schema
from ..knowledge.settings import Settings
from ..knowledge.validation import valid_table
from .text import File

FORMAT_VERSION = 1
_PLAIN = [field.name for field in fields(Settings) if field.name not in ("mappings", "reporting", "extra")]
KNOWN_KEYS = ["format_version", *_PLAIN, "frequency", "import", "reporting"]
SHEET = Schema((Column("key", required=True, aliases=("setting",)), Column("value")), key=("key",))


class NewerFormat(FileError):
    """Nothing else in such a knowledge base can be judged, so this fault is reported alone."""


def read_settings(file: File) -> Settings:
    """Whatever the file leaves out is as in the paper."""
    return settings_of(_keys(file.text(), file.name), file.name)


def _keys(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError.at(Fault(f"{error}.", source)) from None


def settings_of(keys: Mapping[str, Any], source: str) -> Settings:
    known = {key(name): name for name in KNOWN_KEYS} | {"imports": "import"}
    keys = {known.get(key(name), name): value for name, value in keys.items()}
    version = keys.pop("format_version", FORMAT_VERSION)
    if number(str(version)) > FORMAT_VERSION:
        said = f"it has format version {version}, newer than {FORMAT_VERSION}. Upgrade QMR Lab."
        raise NewerFormat.at(Fault(said, source))
    try:
        if number(str(version)) != FORMAT_VERSION:
            raise QmrError(f"'format_version' must be {FORMAT_VERSION}, not {version!r}.")
        mappings = Mappings(_numeric(keys.pop("frequency", {})), _numeric(keys.pop("import", {})))
        plain = {name: keys.pop(name) for name in _PLAIN if name in keys}
        reporting = _reporting(keys.pop("reporting")) if "reporting" in keys else None
        return Settings(mappings=mappings, reporting=reporting, extra=keys, **plain)
    except QmrError as error:
        raise FileError.at(Fault(str(error), source)) from None


def _numeric(section: Any) -> Any:
    """Quoted numbers, such as "0.8" or "80%", as numbers."""
    if not isinstance(section, dict):
        return section
    return {level: value if isnan(found := number(str(value))) else found for level, value in section.items()}


def _reporting(section: object) -> Reporting:
    known = asdict(Reporting())
    if not isinstance(section, dict) or section.keys() - known:
        raise QmrError(f"[reporting] takes {', '.join(known)}, not {section!r}.")
    return Reporting(**section)


def _stated(settings: Settings) -> dict[str, Any]:
    """The title, everything that differs from the defaults, and both mappings in full."""
    plain = {
        name: getattr(settings, name)
        for name in _PLAIN
        if name == "title" or getattr(settings, name) != getattr(Settings(), name)
    }
    mappings = {"frequency": settings.mappings.frequency, "import": settings.mappings.imports}
    tables = {
        name: {str(level): value for level, value in mapping.items()} for name, mapping in mappings.items()
    }
    if settings.reporting:
        tables["reporting"] = asdict(settings.reporting)
    return {"format_version": FORMAT_VERSION, **plain, **tables}


def settings_text(settings: Settings) -> str:
    return tomli_w.dumps({**_stated(settings), **settings.extra})


def settings_sheet(settings: Settings) -> pd.DataFrame:
    """A row for each setting, as in ``frequency.3 | 0.5``. Unknown keys share one, as TOML."""
    rows = pd.json_normalize(_stated(settings)).astype(object).iloc[0].to_dict()
    if settings.extra:
        rows["toml"] = tomli_w.dumps(settings.extra)
    return pd.DataFrame({"key": list(rows), "value": pd.Series(rows.values(), dtype=object)})


def sheet_settings(sheet: pd.DataFrame) -> dict[str, Any]:
    """The keys of kb.toml that such a sheet stands for."""
    keys: dict[str, Any] = {}
    texts = [key(name) for name in _PLAIN if isinstance(getattr(Settings(), name), str)]
    for name, text in valid_table(sheet, SHEET)[["key", "value"]].itertuples(index=False):
        value = text if isnan(number(text)) else number(text)
        value = text if key(name) in texts else {"true": True, "false": False}.get(text.casefold(), value)
        if name == "toml":
            keys |= _keys(text, sheet.attrs["source"])
        elif level := re.fullmatch(r"(frequency|import)s?\W*(\d+)", name.casefold()):
            keys[level[1]] = {**keys.get(level[1], {}), level[2]: value}
        elif part := re.fullmatch(r"reporting\W+(\w+)", name.casefold()):
            keys["reporting"] = {**keys.get("reporting", {}), part[1]: value}
        elif text:
            keys[name] = value
    return keys


def read_mappings(file: File) -> Mappings:
    """The mappings of a file that ``mappings_text`` wrote, or of any kb.toml."""
    keys = _keys(file.text(), file.name)
    if not set(map(key, keys)) & {"frequency", "import", "imports"}:
        raise QmrError(f"{file.name} has no [frequency] or [import] section.")
    return settings_of(keys, file.name).mappings


def mappings_text(mappings: Mappings) -> str:
    return settings_text(replace(Settings(), mappings=mappings))
