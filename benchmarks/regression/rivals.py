"""The npm tools that `check` is measured beside. They are installed into a cache folder, on first use."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from vflow_live.browser.chromium import QUIET_FLAGS, find

CACHE = Path(os.environ.get("VFLOW_TOOLS", Path.home() / ".cache" / "vflow-regression-tools"))
PACKAGES = {"@playwright/test": "1.66.1", "odiff-bin": "4.5.0", "pixelmatch": "8.0.0", "pngjs": "7.0.0"}


def installed(script: str) -> Path:
    """One of this folder's scripts, placed where it can import the tools."""
    if not all((CACHE / "node_modules" / name).is_dir() for name in PACKAGES):
        CACHE.mkdir(parents=True, exist_ok=True)
        specs = [f"{name}@{version}" for name, version in PACKAGES.items()]
        subprocess.run(["npm", "install", "--prefix", CACHE, "--no-audit", "--no-fund", *specs], check=True)
    return Path(shutil.copy(Path(__file__).with_name(script), CACHE))


def to_have_screenshot(folder: Path, urls: list[str], update: bool = False) -> list[bool]:
    """Whether Playwright's assertion, at its defaults, passes on each URL against the one baseline in `folder`."""
    spec = installed("screenshot.spec.mjs")
    folder.mkdir(parents=True, exist_ok=True)
    verdicts = folder / "verdicts.txt"
    verdicts.write_text("")
    config = {
        "testDir": str(CACHE),
        "testMatch": spec.name,
        "outputDir": str(folder / "output"),
        "snapshotPathTemplate": f"{folder}/{{arg}}{{ext}}",
        "timeout": 60_000,
        "use": {
            "viewport": {"width": 1280, "height": 800},
            "launchOptions": {"executablePath": find(), "args": QUIET_FLAGS},
        },
    }
    (settings := CACHE / "playwright.config.mjs").write_text(f"export default {json.dumps(config)};")
    command = ["npx", "playwright", "test", "--config", str(settings), *(["--update-snapshots"] if update else [])]
    job = json.dumps({"urls": urls, "verdicts": str(verdicts)})
    run = subprocess.run(command, cwd=CACHE, env=os.environ | {"JOB": job}, capture_output=True, text=True)
    if len(lines := verdicts.read_text().split()) != len(urls):
        raise RuntimeError(run.stdout + run.stderr)
    return [line == "passed" for line in lines]


def comparison_times(before: Path, after: Path, rounds: int) -> Any:
    """The best seconds of pixelmatch and odiff on two PNG files, not counting the start of Node.js."""
    command = ["node", str(installed("compare.mjs")), str(before), str(after), str(rounds)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
