"""`vflow batch` against separate commands, and its memory as a run grows.

    python -m benchmarks.batch [--speed N] [--memory N]

Speed: the first N corpus pages, one at a time, by `vflow inspect` and by a batch with one worker.
Memory: a batch of N / 10 and one of N small local pages at 480x320, with two workers. The figure is the peak of the
proportional set size of all its processes, browsers included (Linux only). 0 skips a part.
"""

import argparse
import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import corpus

VFLOW = [sys.executable, "-c", "from vflow_live.cli import main; main()"]
SMALL = "<!doctype html><title>Page {0}</title><h1>Offer {0}</h1><p>Baked before dawn.</p><button>Order now</button>"


def timed(folder: Path, *arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([*VFLOW, *arguments], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - started


def speed(count: int, folder: Path) -> None:
    with contextlib.ExitStack() as stack:
        urls = [stack.enter_context(corpus.serve(page)) for page in corpus.pages()[:count]]
        (folder / "urls.txt").write_text("\n".join(urls))
        timed(folder, "inspect", urls[0])  # fills the disk cache
        separate = sum(timed(folder, "inspect", url) for url in urls)
        print(f"{len(urls)} corpus pages, separate commands: {separate / len(urls):.2f} s a page", flush=True)
        for workers in ("1", "2"):
            batch = timed(folder, "batch", "urls.txt", "--workers", workers, "--out", f"batch-{workers}")
            print(
                f"  --workers {workers}: {batch / len(urls):.2f} s a page, {separate / batch:.2f}× as fast", flush=True
            )


def megabytes(process: psutil.Process) -> float:
    with contextlib.suppress(psutil.Error):
        return float(process.memory_full_info().pss) / 1e6
    return 0


def peak(count: int, folder: Path) -> float:
    """In MB, of all its processes together."""
    for number in range(count):
        (folder / f"{number}.html").write_text(SMALL.format(number))
    (folder / "pages.txt").write_text("\n".join(f"{number}.html" for number in range(count)))
    command = [*VFLOW, "batch", "pages.txt", "--workers", "2", "--viewport", "480x320", "--out", f"out-{count}"]
    most = own = 0.0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            parent = psutil.Process(run.pid)
            own = max(own, now := megabytes(parent))
            most = max(most, now + sum(map(megabytes, parent.children(recursive=True))))
            time.sleep(1.5)
    if run.returncode:
        sys.exit(f"the batch ended with status {run.returncode}")
    print(f"{count} small pages: peak {most:.0f} MB, of which the command itself {own:.0f} MB", flush=True)
    return most


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--speed", type=int, default=26, metavar="N")
    parser.add_argument("--memory", type=int, default=500, metavar="N")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.speed:
            speed(given.speed, Path(folder))
        if given.memory:
            few, many = (peak(count, Path(folder)) for count in (max(given.memory // 10, 1), given.memory))
            print(f"  ten times the pages take {many / few:.2f}× the memory")


if __name__ == "__main__":
    main()
