"""The files of a zip or of a folder. A zip is read in memory, so no entry can write anywhere."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath, PurePosixPath

from ..errors import QmrError
from .text import File, on_disk, within_limit

MOST_FILES = 50_000
Wanted = Callable[[PurePath], bool]


@contextmanager
def opened_zip(file: File) -> Iterator[zipfile.ZipFile]:
    """The archive, unless it is damaged or would unpack to more than the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            entries = archive.infolist()
            _within_limits(file.name, [entry.file_size for entry in entries])
            if any(entry.flag_bits & 1 for entry in entries):
                raise QmrError(f"{file.name} needs a password. Save it without one.")
            # Only these two are unpacked piece by piece, and so cannot outgrow the size that they declare.
            if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise QmrError(f"{file.name} uses an unusual compression. Save it as an ordinary zip.")
            yield archive
    except QmrError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
        raise QmrError(f"{file.name} is damaged, or is not a {file.suffix or '.zip'} file.") from None


def zip_files(file: File, wanted: Wanted) -> list[File]:
    """The wanted files at any depth, by name, without hidden ones and macOS's extra entries."""
    with opened_zip(file) as archive:
        files = []
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            path = PurePosixPath(entry.filename.replace("\\", "/"))
            if not entry.is_dir() and _visible(path) and wanted(path):
                with archive.open(entry) as stream:
                    files.append(File(f"{file.name}/{path}", stream.read(entry.file_size)))
        return files


def folder_files(folder: Path, wanted: Wanted, pattern: str = "*") -> list[File]:
    """The same for a folder. The pattern "**/*" takes in its subfolders."""
    with on_disk("read", folder):
        paths = sorted(
            path
            for path in folder.glob(pattern)
            if _visible(path.relative_to(folder)) and wanted(path) and path.is_file()
        )
        _within_limits(str(folder), [path.stat().st_size for path in paths])
    return [File.read(path) for path in paths]


def zip_bytes(files: Mapping[str, bytes]) -> bytes:
    """A zip of these files. The same files give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _visible(path: PurePath) -> bool:
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def _within_limits(name: str, sizes: list[int]) -> None:
    within_limit(name, sum(sizes))
    if len(sizes) > MOST_FILES:
        raise QmrError(f"{name} holds {len(sizes):,} files; the limit is {MOST_FILES:,}.")
