"""A folder for results, in which a run replaces only what it wrote itself, and nobody changed."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path

from vsgcore.files import check_writable, write_whole

RECORD = ".vsgcore.json"  # each writer's files, with their checksums


class Folder:
    """`sources` are files that are being read, which stay even if we wrote them."""

    def __init__(self, path: Path, writer: str, sources: Iterable[str]) -> None:
        check_writable(path)
        self.path, self.writer = path, writer
        self.sources = [Path(source).resolve() for source in sources]

    def _record(self) -> dict[str, dict[str, str]]:
        try:
            return json.loads((self.path / RECORD).read_bytes())
        except (FileNotFoundError, ValueError):  # then every file is the user's
            return {}

    def _is_ours(self, path: Path) -> bool:
        digest = self._record().get(self.writer, {}).get(path.name)
        is_read = path.resolve() in self.sources
        return path.is_file() and not is_read and sha256(path.read_bytes()).hexdigest() == digest

    def free_name(self, name: str) -> str:
        """This name or, if another's file has it, the same with a number."""
        first = self.path / name
        paths = (first.with_stem(f"{first.stem}-{n}") if n > 1 else first for n in count(1))
        return next(path.name for path in paths if not path.exists() or self._is_ours(path))

    def write(self, files: Mapping[str, bytes]) -> list[Path]:
        """Write these, and remove what is left of the writer's last run."""
        contents = {self.path / self.free_name(name): data for name, data in files.items()}
        record = self._record()
        earlier = [self.path / Path(name).name for name in record.get(self.writer, {})]
        stale = [path for path in earlier if path not in contents and self._is_ours(path)]
        record[self.writer] = {p.name: sha256(data).hexdigest() for p, data in contents.items()}
        write_whole({**contents, self.path / RECORD: json.dumps(record).encode()})
        for path in stale:
            path.unlink()
        return list(contents)
