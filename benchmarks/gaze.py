"""Fixation detection against human coders, and the cost of importing raw samples.

python -m benchmarks.gaze detection LUND2013 [--peer PYTHON]   (PYTHON has pymovements installed)
python -m benchmarks.gaze speed [--minutes 60] [--layout csv|tobii]
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd
from scipy.io import loadmat
from sklearn.metrics import cohen_kappa_score

from vflow_live.base.arrays import Bools
from vflow_live.studies.recordings import Export

_PEER = """
import sys, numpy as np, pymovements as pm
from pymovements.transforms.numpy import pos2vel
settings = [("I-VT", v, d) for v in (20, 30, 45, 60) for d in (100, 50)]
settings += [("I-DT", v, d) for v in (1.0, 1.5, 2.7) for d in (100, 50)]
found = {}
for name, degrees in np.load(sys.argv[1]).items():
    step = int(name.split()[1])
    steps, speed = np.arange(len(degrees)) * step, pos2vel(degrees, sampling_rate=1000 / step, method="smooth")
    for kind, threshold, shortest in settings:
        if kind == "I-VT":
            events = pm.events.ivt(speed, timesteps=steps, velocity_threshold=threshold, minimum_duration=shortest)
        else:
            events = pm.events.idt(degrees, timesteps=steps, dispersion_threshold=threshold, minimum_duration=shortest)
        fixating = np.zeros(len(steps), bool)
        for times in events.frame.select("onset", "offset").rows():
            onset, offset = (t.total_seconds() * 1000 if hasattr(t, "total_seconds") else t for t in times)
            fixating[round(onset / step) : round(offset / step) + 1] = True
        found[f"pymovements {kind}, {threshold}, {shortest} ms|{name.split()[0]}"] = fixating
np.savez(sys.argv[2], **found)
"""
"""The first setting of each kind is the library's default."""


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--peer", help="A Python that has pymovements.")
def detection(folder: Path, peer: str | None) -> None:
    """Cohen's kappa over all samples, fixation against anything else, averaged over the two coders.

    Our constants were chosen on the first, third, ... recording, so the others are held out.
    """
    coders: dict[str, list[Bools]] = {"MN": [], "RA": []}
    ours, degrees = [], {}
    for number, file in enumerate(sorted(folder.glob("*_MN.mat"))):
        data = {coder: _read(file.with_name(file.name.replace("_MN", f"_{coder}"))) for coder in coders}
        length = min(len(own["pos"]) for own in data.values())  # One coder's file can be two samples longer.
        for coder, labels in coders.items():
            labels.append(data[coder]["pos"][:length, 5] == 1)
        record = data["MN"]
        stamps, x, y = record["pos"][:length, [0, 3, 4]].T
        step = round(np.median(np.diff(stamps)) / 1000)  # Two were sampled at 200 Hz, although they say 500.
        times, fixating = np.arange(len(x)) * float(step), np.zeros(len(x), bool)
        for start, duration, _, _ in Export(file, "").detected(times, x, y):
            fixating |= (times >= start) & (times < start + duration)
        ours.append(fixating)
        metres = (np.column_stack([x, y]) / record["screenRes"] - 0.5) * record["screenDim"]
        metres[(x == 0) & (y == 0)] = np.nan
        degrees[f"{number} {step}"] = np.degrees(np.arctan2(metres, record["viewDist"]))
    methods = {"the other coder": coders["RA"], "vflow": ours} | (_peer(peer, degrees) if peer else {})
    click.echo(f"{'':<36}{'held out':>10}{'all':>10}")
    for name, labels in methods.items():
        judges = [coders["MN"]] if labels is coders["RA"] else list(coders.values())
        kappas = [
            np.mean([cohen_kappa_score(np.concatenate(labels[part]), np.concatenate(own[part])) for own in judges])
            for part in (slice(1, None, 2), slice(None))
        ]
        click.echo(f"{name:<36}" + "".join(f"{kappa:10.3f}" for kappa in kappas))


def _read(file: Path) -> dict[str, Any]:
    return dict(loadmat(file, simplify_cells=True)["ETdata"])


def _peer(python: str, degrees: dict[str, Any]) -> dict[str, list[Bools]]:
    with tempfile.TemporaryDirectory() as scratch:
        given, found = Path(scratch, "given.npz"), Path(scratch, "found.npz")
        np.savez(given, **degrees)
        subprocess.run([python, "-c", _PEER, given, found], check=True)
        methods: dict[str, list[Bools]] = {}
        for name, labels in np.load(found).items():
            methods.setdefault(name.split("|")[0], []).append(labels)
    return methods


@main.command()
@click.option("--minutes", default=60, show_default=True)
@click.option("--layout", type=click.Choice(["csv", "tobii"]), default="csv", show_default=True)
@click.option("--repeats", default=3, show_default=True)
def speed(minutes: int, layout: str, repeats: int) -> None:
    """Generated 1,000 Hz samples with blinks. They are a load, and say nothing about accuracy."""
    with tempfile.TemporaryDirectory() as scratch:
        file, runs = Path(scratch, "samples.csv"), itertools.count()
        samples = _samples(minutes * 60_000)
        (_as_tobii(samples) if layout == "tobii" else samples).to_csv(file, index=False)
        click.echo(f"{minutes} minutes, {file.stat().st_size / 1e6:.0f} MB")
        # What a program needs before it starts, and its work.
        programs = {
            "pandas.read_csv": ("import pandas", "pandas.read_csv(file)"),
            "vflow gaze import": (
                "from vflow_live.cli import vflow; import vflow_live.studies.importing",
                "vflow(['gaze', 'import', file, '--out', out], standalone_mode=False)",
            ),
        }
        measured: dict[str, list[tuple[float, float, float]]] = {name: [] for name in programs}
        for _, (name, program) in itertools.product(range(repeats), programs.items()):
            measured[name].append(_run(*program, file, Path(scratch, str(next(runs)))))
    (base_work, base_whole, _), (work, whole, _) = best = [np.min(own, axis=0) for own in measured.values()]
    for name, (seconds, process, megabytes) in zip(programs, best, strict=True):
        click.echo(f"{name:<20}{seconds:6.2f} s of work, {process:5.2f} s with start-up, {megabytes:5.0f} MB")
    click.echo(f"Ratio: {work / base_work:.2f} for the work, {whole / base_whole:.2f} with start-up")


def _samples(count: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    lengths = random.integers(150, 450, count // 150 + 1)
    targets = random.uniform((0, 0), (1920, 1080), (len(lengths), 2))
    points = (np.repeat(targets, lengths, axis=0)[:count] + random.normal(0, 1, (count, 2))).round(1)
    points[np.arange(count) % 4000 > 3850] = np.nan
    return pd.DataFrame({"t_ms": np.arange(count), "x": points[:, 0], "y": points[:, 1]})


def _as_tobii(samples: pd.DataFrame) -> pd.DataFrame:
    """A raw export of Pro Lab, with some of the columns that an import has to pass over."""
    columns = {"Recording timestamp": samples["t_ms"] * 1000, "Sensor": "Eye Tracker", "Participant name": "P1"}
    for eye in ("", " left", " right"):
        columns |= {f"Gaze point{eye} X": samples["x"], f"Gaze point{eye} Y": samples["y"]}
    return pd.DataFrame(columns | {"Pupil diameter left": 3.41, "Presented Stimulus name": "page"})


def _run(setup: str, work: str, file: Path, out: Path) -> tuple[float, float, float]:
    """Processor seconds for the work and for the whole process, and the peak of memory in MB (Linux)."""
    script = (
        f"import sys, time; {setup}; file, out = sys.argv[1:]; start = time.process_time(); {work}; "
        "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]; "
        "print(time.process_time() - start, time.process_time(), int(peak) / 1000)"
    )
    done = subprocess.run([sys.executable, "-c", script, file, out], check=True, capture_output=True, text=True)
    seconds, process, megabytes = map(float, done.stdout.split()[-3:])
    return seconds, process, megabytes


if __name__ == "__main__":
    main()
