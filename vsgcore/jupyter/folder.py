"""A folder for results, in which a run replaces only what it wrote itself, and nobody changed."""

import json
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from hashlib import sha256
from itertools import count
from pathlib import Path

from locket import lock_file

from vsgcore.files import check_writable, naming_errors, write_whole

RECORD = ".vsgcore.json"  # each writer's files, with their checksums
LOCK = ".vsgcore.lock"  # runs that share the folder write in turn

Files = Mapping[str, bytes]  # by name


def _checksum(data: bytes) -> str:
    return sha256(data).hexdigest()


class Folder:
    """`sources` are files that are being read, which stay even if we wrote them."""

    def __init__(self, path: Path, writer: str, sources: Iterable[str]) -> None:
        check_writable(path)
        self.path = path
        self.writer = writer
        self.sources = [Path(source).resolve() for source in sources]

    def free_name(self, name: str) -> str:
        """This name or, if another's file has it, the same with a number."""
        lock = self.path / LOCK
        with lock_file(lock) if lock.exists() else nullcontext():  # asking leaves no file behind
            return self._free_path(name, self.writer).name

    def write(self, files: Files, by_writer: Mapping[str, Files] | None = None) -> list[Path]:
        """Write these files and those of other writers, all or none. Returns their paths.

        What is left of each writer's last run is removed.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        with lock_file(self.path / LOCK):
            record = self._record()
            contents: dict[Path, bytes] = {}
            earlier: list[Path] = []
            for writer, own in {**(by_writer or {}), self.writer: files}.items():
                placed = {self._free_path(name, writer): data for name, data in own.items()}
                record[writer] = {path.name: _checksum(data) for path, data in placed.items()}
                contents |= placed
                earlier += self._files_of(writer)
            write_whole({**contents, self.path / RECORD: json.dumps(record).encode()}, earlier)
        return list(contents)

    def _record(self) -> dict[str, dict[str, str]]:
        try:
            return json.loads((self.path / RECORD).read_bytes())
        except (FileNotFoundError, ValueError):  # then every file is the user's
            return {}

    def _files_of(self, writer: str) -> list[Path]:
        """Those that it wrote, that nobody has changed, and that are not being read."""
        unchanged = []
        for name, checksum in self._record().get(writer, {}).items():
            path = self.path / Path(name).name
            if not path.is_file() or path.resolve() in self.sources:
                continue
            with naming_errors(path):  # a program that has it open may forbid even reading it
                if _checksum(path.read_bytes()) == checksum:
                    unchanged.append(path)
        return unchanged

    def _free_path(self, name: str, writer: str) -> Path:
        replaceable = self._files_of(writer)
        first = self.path / name
        paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
        return next(path for path in paths if not path.exists() or path in replaceable)
