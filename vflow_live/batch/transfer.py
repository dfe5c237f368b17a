"""A job with the files that its options name, for a worker that shares no disk with us."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from vflow_live.base.files import read_bytes, write_atomically
from vflow_live.batch.jobs import Job, JobResult
from vflow_live.project.file import ProjectPage

Files = Mapping[str, bytes]
MAX_PICTURE_BYTES = 200_000_000
FILE_OPTIONS = ("model", "structure", "variant")


@dataclass(frozen=True)
class Parcel:
    job: Job
    files: Files = field(repr=False)
    """Under the name of the option that each stands for, and the baseline under baseline/."""


def pack(job: Job) -> Parcel:
    page = job.page
    files = {key: read_bytes(Path(file)) for key, file in _named_files(page).items()}
    if page.job == "check":
        files |= {f"baseline/{name}": content for name, content in _baseline(page.baseline).items()}
    return Parcel(job, files)


def unpacked(parcel: Parcel, do: Callable[[Job], JobResult]) -> JobResult:
    """Do the job on copies of its files, which are then deleted."""
    job, page = parcel.job, parcel.job.page
    with tempfile.TemporaryDirectory(prefix="vflow-") as temporary:
        folder = Path(temporary)
        _write(folder, parcel.files)
        own = _named_files(page) | {"baseline": page.baseline}
        copies = {key: folder / key for key in _named_files(page)}
        access = replace(page.access, storage_state=copies.pop("storage_state", None))
        copy = replace(page, access=access, baseline=folder / "baseline", options={**page.options, **copies})
        result = do(replace(job, page=copy, copies={str(folder / key): str(file) for key, file in own.items()}))
        recorded = _baseline(copy.baseline) if job.update and result.row.status != "error" else {}
        unchanged = all(parcel.files.get(f"baseline/{name}") == content for name, content in recorded.items())
        return replace(result, baseline={} if unchanged else recorded)


def store_baseline(page: ProjectPage, files: Files) -> None:
    """Through the baselines' own writer, so that an update is one step here too."""
    from vflow_live.regression import baseline

    with tempfile.TemporaryDirectory(prefix="vflow-") as temporary:
        _write(Path(temporary), files)
        for folder in Path(temporary).iterdir():
            index = page.baseline / folder.name / baseline.INDEX
            changed = not index.exists() or read_bytes(index) != files.get(f"{folder.name}/{baseline.INDEX}")
            if changed and (snapshot := baseline.read(folder)):
                baseline.write(index.parent, snapshot)


def _named_files(page: ProjectPage) -> dict[str, Path | str]:
    given = {key: page.options.get(key) for key in FILE_OPTIONS} | {"storage_state": page.access.storage_state}
    return {key: file for key, file in given.items() if file}


def _baseline(root: Path) -> Files:
    return {
        file.relative_to(root).as_posix(): read_bytes(file, limit=MAX_PICTURE_BYTES)
        for file in root.glob("*x*/*")
        if file.is_file()
    }


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_atomically(folder / name, content)
