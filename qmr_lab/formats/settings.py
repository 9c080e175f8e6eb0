"""kb.toml, and a file of mappings alone, which is a part of it."""

import tomllib
from dataclasses import fields, replace

import tomli_w

from ..errors import QmrError
from ..knowledge.mappings import Mappings
from ..knowledge.settings import Settings
from .text import File

FORMAT_VERSION = 1
_PLAIN = [field.name for field in fields(Settings) if field.name not in ("mappings", "extra")]


def read_settings(file: File) -> Settings:
    """Whatever the file leaves out is as in the paper."""
    text = file.text()
    try:
        keys = tomllib.loads(text)
        version = keys.pop("format_version", FORMAT_VERSION)
        if not isinstance(version, int) or version > FORMAT_VERSION:
            raise QmrError(
                f"it has format version {version}, and this QMR Lab reads up to {FORMAT_VERSION}. Upgrade QMR Lab."
            )
        mappings = Mappings(keys.pop("frequency", {}), keys.pop("import", {}))
        plain = {name: keys.pop(name) for name in _PLAIN if name in keys}
        return Settings(mappings=mappings, extra=keys, **plain)
    except (tomllib.TOMLDecodeError, QmrError) as error:
        raise QmrError(f"{file.name}: {error}") from None


def settings_text(settings: Settings) -> str:
    """Everything that differs from the defaults, and both mappings in full."""
    plain = {
        name: value for name in _PLAIN if (value := getattr(settings, name)) != getattr(Settings(), name)
    }
    mappings = {"frequency": settings.mappings.frequency, "import": settings.mappings.imports}
    tables = {
        name: {str(level): value for level, value in mapping.items()} for name, mapping in mappings.items()
    }
    return tomli_w.dumps({"format_version": FORMAT_VERSION, **plain, **tables, **settings.extra})


def read_mappings(file: File) -> Mappings:
    """The mappings of a file that ``mappings_text`` wrote, or of any kb.toml."""
    mappings = read_settings(file).mappings
    if not tomllib.loads(file.text()).keys() & {"frequency", "import"}:
        raise QmrError(f"{file.name} has no [frequency] or [import] section.")
    return mappings


def mappings_text(mappings: Mappings) -> str:
    return settings_text(replace(Settings(), mappings=mappings))
