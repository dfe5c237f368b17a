"""Reading inputs, writing outputs safely, and finding the files that ship with the package."""

import contextlib
import hashlib
import itertools
import json
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from vflow_live.base.errors import InputError
from vflow_live.base.locks import WAIT_S, locked
from vflow_live.base.outputs import OUTPUTS, REPORT, RESULT, SET_ASIDE
from vflow_live.base.text import decode, encoding_of

MAX_BYTES = 100_000_000
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")
MANIFEST = ".vflow-files.json"
"""Lists, by checksum, the files of a folder that we wrote, so that we replace nothing else."""


def bundled(name: str) -> Path:
    """A top-level folder of the project, which a wheel carries inside the package."""
    package = Path(__file__).parents[1]
    return package / "bundled" / name if (package / "bundled").is_dir() else package.parent / name


@contextlib.contextmanager
def reading(path: Path | str, advice: str = "") -> Iterator[None]:
    """Turn a failure to read or decode `path` into an InputError that ends in `advice`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. {advice}".rstrip()) from error
    except UnicodeError as error:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. {advice}".rstrip()) from error


def read_bytes(path: Path, advice: str = "", limit: int = MAX_BYTES, if_larger: str = "") -> bytes:
    """A whole file. For one of more than `limit` bytes, `if_larger` takes the place of `advice`."""
    with reading(path, advice), path.open("rb") as file:
        content = file.read(limit + 1)  # A pipe has no size to ask for.
    if len(content) > limit:
        raise InputError(f"{path} is larger than {limit / 1e6:,g} MB. {if_larger or advice}".rstrip())
    return content


def read_text(path: Path, advice: str = "", limit: int = MAX_BYTES, if_larger: str = "") -> str:
    """A text file in any encoding that `decode` reads, with \\n for its line ends."""
    with reading(path, advice):
        return decode(read_bytes(path, advice, limit, if_larger)).replace("\r\n", "\n").replace("\r", "\n")


def file_encoding(path: Path) -> str:
    """The codec for a file too large to hold in memory, going by its first block that is not ASCII."""
    with path.open("rb") as file:
        block = next(itertools.filterfalse(bytes.isascii, iter(lambda: file.read(1 << 16), b"")), b"")
        # No character of any encoding is cut in two before a pair of ASCII bytes.
        rest = itertools.takewhile(lambda pair: not pair.isascii(), iter(lambda: file.read(2), b""))
        return encoding_of(block + b"".join(rest))


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a reader or a crash never meets half a file."""
    with writing(path), _staged(path, _as_bytes(content)) as draft:
        draft.replace(path)


def overwrite(path: Path, content: bytes) -> None:
    """Change a user's file in place, which keeps its owner, its permissions and every link to it."""
    with writing(path), path.open("r+b", buffering=0) as file:
        old = file.read()

        def fill(wanted: bytes) -> None:
            file.seek(0)
            while file.tell() < len(wanted):
                file.write(wanted[file.tell() :])
            file.truncate()
            os.fsync(file.fileno())

        try:
            fill(content)
        except BaseException:  # the old content needs no more room than it had
            fill(old)
            raise


def claim(folder: Path, names: Iterable[str]) -> dict[str, list[str]]:
    """Make sure that `names` can be written into `folder`, and return the checksums of our files there."""
    with writing(folder):
        existing = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        # The draft proves that we may write, and creates nothing that stays.
        with _staged(existing / MANIFEST, b""), locked(folder) if existing == folder else contextlib.nullcontext():
            ours = _manifest(folder)
            for path, name in ((folder / name, name) for name in names):
                if os.path.lexists(path) and not _is_ours(folder, name, ours):
                    raise InputError(
                        f"{path} was not written by vflow, or was edited since. "
                        "Move it, or choose another --out folder."
                    )
    return ours


def as_written(folder: Path, name: str) -> bool:
    """Whether a run wrote this file, and nobody has edited it since."""
    return _is_ours(folder, name, _manifest(folder))


def _is_ours(folder: Path, name: str, ours: Mapping[str, list[str]]) -> bool:
    path = folder / name
    return path.is_file() and not path.is_symlink() and _checksum(path.read_bytes()) in ours.get(name, [])


@contextlib.contextmanager
def occupied(folder: Path, wait_s: float = WAIT_S) -> Iterator[None]:
    """Make a folder, and keep other runs out of it."""
    with contextlib.ExitStack() as stack:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(locked(folder, wait_s))
        yield


def kind_in(folder: Path) -> str | None:
    """The kind of job whose result.json lies in a folder."""
    with contextlib.suppress(OSError):
        return _kind((folder / RESULT).read_bytes())
    return None


def _kind(result: bytes) -> str | None:
    with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):
        return str(json.loads(result)["kind"])
    return None


def write_outputs(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write `files` (name to content) into `folder`: all of them or, on an error, none."""
    contents = {name: _as_bytes(content) for name, content in files.items()}
    with occupied(folder):
        was, now = (kind_in(folder), _kind(contents[RESULT])) if RESULT in contents else (None, None)
        if was != now:
            contents |= _renamed(folder, SET_ASIDE.get(was or "", {}))
        _replace_all(folder, contents)
        discard(folder, SET_ASIDE.get(now or "", {}).values())


def set_aside(folder: Path, names: Mapping[str, str]) -> None:
    """Give files that an earlier run wrote other names."""
    with occupied(folder):
        _replace_all(folder, _renamed(folder, names))
        discard(folder, names)


def _renamed(folder: Path, names: Mapping[str, str]) -> dict[str, bytes]:
    with writing(folder):
        ours = _manifest(folder)
        return {new: (folder / old).read_bytes() for old, new in names.items() if _is_ours(folder, old, ours)}


def _replace_all(folder: Path, contents: Mapping[str, bytes]) -> None:
    ours = claim(folder, contents)
    written = {name: [_checksum(content)] for name, content in contents.items()}
    with writing(folder), contextlib.ExitStack() as stack:
        drafts = {name: stack.enter_context(_staged(folder / name, content)) for name, content in contents.items()}
        # While the files change places both versions count as ours, so an interrupted run can be repeated.
        _write_manifest(folder, ours | {name: ours.get(name, []) + sums for name, sums in written.items()})
        for name, draft in drafts.items():
            draft.replace(folder / name)
        _write_manifest(folder, ours | written)


def discard(folder: Path, names: Iterable[str]) -> None:
    """Delete those of `names` that an earlier run wrote into `folder` and that nobody has edited since."""
    with writing(folder):
        ours = _manifest(folder)
        for name in names:
            if _is_ours(folder, name, ours):
                (folder / name).unlink(missing_ok=True)


def withdraw(folder: Path, job: str) -> None:
    """Delete the files of the last run of a job, so that none can pass for the next run's."""
    if folder.is_dir():
        with occupied(folder):
            discard(folder, set(OUTPUTS[job]) - (set() if kind_in(folder) in (job, None) else {REPORT, RESULT}))


def to_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _manifest(folder: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _write_manifest(folder: Path, files: dict[str, list[str]]) -> None:
    write_atomically(folder / MANIFEST, to_json({"format": 1, "files": files}))


@contextlib.contextmanager
def _staged(path: Path, content: bytes) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        draft.write_bytes(content)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}. Choose a place that you can write to.") from error
