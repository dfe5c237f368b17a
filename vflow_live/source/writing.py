"""Changes the files of a source: all of them or none, and never without a way back."""

import contextlib
import itertools
import signal
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from vflow_live.base.errors import InputError
from vflow_live.base.files import overwrite, read_bytes, set_aside
from vflow_live.base.outputs import DIFF
from vflow_live.source.tree import as_bytes, as_text

_STOPS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")]


def write_all(root: Path, old: Mapping[str, str], new: Mapping[str, str]) -> None:
    """After an error, or a signal to stop, all files are as they were."""
    for file in new:
        if read_bytes(root / file) != as_bytes(old[file]):
            raise InputError(f"{root / file} changed while the patch was made. Nothing was written. Run it again.")
    with _stops_put_off() as stops, contextlib.ExitStack() as undo:
        for file, text in new.items():
            overwrite(root / file, as_bytes(text))
            undo.callback(overwrite, root / file, as_bytes(old[file]))
        if not stops:
            undo.pop_all()
    if stops:
        raise InputError("The patch was interrupted. Nothing was written.")


@contextlib.contextmanager
def _stops_put_off() -> Iterator[list[int]]:
    """Yields those that have come, which take effect when the block ends. Only the main thread is given signals."""
    came: list[int] = []
    heeded = [each for each in _STOPS if signal.getsignal(each) not in (signal.SIG_IGN, None)]
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {each: signal.signal(each, lambda number, _: came.append(number)) for each in heeded if is_main}
    try:
        yield came
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        for number in came[:1]:
            signal.raise_signal(number)


def keep_the_way_back(folder: Path, texts: Mapping[str, str], diff: str) -> None:
    """Before another diff takes its name, number the one in the folder if the source has what it adds."""
    saved = as_text(read_bytes(folder / DIFF)) if diff and (folder / DIFF).is_file() else diff
    added = [line[1:] for line in saved.split("\n") if line.startswith("+") and not line.startswith("+++ ")]
    if saved != diff and added and all(any(line in text for text in texts.values()) for line in added):
        names = (DIFF.replace(".", f"-{number}.") for number in itertools.count(1))
        set_aside(folder, {DIFF: next(name for name in names if not (folder / name).exists())})
