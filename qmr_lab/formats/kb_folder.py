"""Which files of a folder are a knowledge base's own, and how to replace them all or none."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from ..errors import QmrError
from ..knowledge.cells import key
from ..knowledge.schema import REQUIRED_TABLES, SCHEMAS
from ..storage import replacing
from .archives import folder_files, zip_bytes, zip_files
from .text import File

# While a save is under way, this holds the files from before it, and readers read it instead.
UNDO = ".before-save.zip"
_LONGEST_SAVE = 10  # seconds; a file that is newer still was edited by hand
PARTS = {key(name): name for name in (*SCHEMAS, "cases", "settings")}
_TABLE_SUFFIXES = (".csv", ".tsv")


def part_of(path: PurePath) -> str | None:
    """The table, "cases" or "settings" that a file of this name holds, if any."""
    part, suffix = PARTS.get(key(path.stem)), path.suffix.casefold()
    if path.name.casefold() == "kb.toml":
        return "settings"
    if (suffix in _TABLE_SUFFIXES and part != "settings") or (suffix == ".jsonl" and part == "cases"):
        return part
    return None


def is_part(path: PurePath) -> bool:
    return part_of(path) is not None


def own_files(folder: Path) -> list[File]:
    """The knowledge base's files as of its last finished save."""
    files, undo = folder_files(folder, is_part), folder / UNDO
    if not undo.exists():
        return files
    if any(Path(file.name).stat().st_mtime > undo.stat().st_mtime + _LONGEST_SAVE for file in files):
        raise QmrError(
            f"A save to {folder} was cut short, and its files have been edited since. "
            f"Delete {undo} to use them as they are, or unzip it to go back to before that save."
        )
    return zip_files(File.read(undo), is_part)


def replace_own_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Whether this ends, fails or is killed, the folder reads as all the new files or all the old."""
    if not folder.exists():
        with replacing(folder) as draft:
            draft.mkdir()
            _put(draft, files)
        return
    if not folder.is_dir():
        raise QmrError(f"{folder} is a file. Save a knowledge base as a folder, a .zip or an .xlsx.")
    before = {Path(file.name).name: file.content for file in own_files(folder)}
    if before and not {part_of(PurePath(name)) for name in before} >= set(REQUIRED_TABLES):
        raise QmrError(
            f"{folder} is not a knowledge base, and saving one there would replace {', '.join(before)}. "
            "Choose another folder."
        )
    with replacing(folder / UNDO) as draft:
        draft.write_bytes(zip_bytes(before))
    try:
        _put(folder, files)
    except BaseException:
        with suppress(OSError):
            _put(folder, before)
            (folder / UNDO).unlink()
        raise
    (folder / UNDO).unlink()


def _put(folder: Path, files: Mapping[str, bytes]) -> None:
    present = {Path(file.name).name: file.content for file in folder_files(folder, is_part)}
    for name in present.keys() - files.keys():  # first, as Links.csv and links.csv may be one file
        (folder / name).unlink()
    for name, content in files.items():
        if present.get(name) != content:
            with replacing(folder / name) as draft:
                draft.write_bytes(content)
