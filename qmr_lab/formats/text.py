"""A file's bytes and text, wherever the file came from."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from bs4 import UnicodeDammit

from ..errors import QmrError
from ..storage import BUNDLED, replacing

MOST_BYTES = 200_000_000  # of a file, and of all that a folder, zip or workbook holds when unpacked
MOST_CELLS = 50_000_000  # of a table


@dataclass(frozen=True)
class File:
    """A name for messages, and the bytes: from a disk, an archive or an upload."""

    name: str
    content: bytes

    def __post_init__(self) -> None:
        object.__setattr__(self, "content", bytes(self.content))  # an upload is a memoryview
        within_limit(self.name, len(self.content))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "File":
        with on_disk("read", path), Path(path).expanduser().open("rb") as stream:
            within_limit(str(path), Path(path).expanduser().stat().st_size)
            return cls(str(path), stream.read(MOST_BYTES + 1))

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.casefold()

    def unpacked(self) -> "File":
        """What a .gz holds; any other file as it is."""
        if self.suffix != ".gz":
            return self
        try:
            return File(self.name[:-3], gzip.GzipFile(fileobj=io.BytesIO(self.content)).read(MOST_BYTES + 1))
        except (OSError, EOFError, zlib.error):
            raise QmrError(f"{self.name} is damaged, or is not a gzip file.") from None

    def text(self) -> str:
        """By its byte-order mark, or as UTF-8, or as Windows saves it."""
        if not self.content:
            return ""
        text = UnicodeDammit(self.content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        if text is None or "\0" in text:
            raise QmrError(f"{self.name} is not a text file. Save it as UTF-8.")
        return text


def within_limit(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise QmrError(f"{name} is too large: the limit is {MOST_BYTES // 10**6} MB unpacked.")


@contextmanager
def on_disk(verb: str, path: str | PathLike[str]) -> Iterator[None]:
    """Turn the system's refusal to read or write a user's path into a ``QmrError``."""
    if not isinstance(path, str | PathLike):
        raise QmrError(f"Expected the path of a file to {verb}, not {type(path).__name__}.")
    try:
        yield
    except OSError as error:
        raise QmrError(f"Cannot {verb} {path}: {error.strerror or error}.") from None


def writable(path: str | PathLike[str]) -> Path:
    """The full path, unless it is among the built-in knowledge bases."""
    full = Path(path).expanduser().resolve()
    if (BUNDLED / "kb").resolve() in (full, *full.parents):
        raise QmrError(
            f"{path} belongs to the built-in knowledge bases, which stay as they are. Save elsewhere."
        )
    return full


def write_file(path: str | PathLike[str], content: bytes) -> None:
    """Put these bytes at ``path`` in one step."""
    with on_disk("write", path), replacing(writable(path)) as draft:
        draft.write_bytes(content)
