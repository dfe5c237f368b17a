"""The `vflow_check` fixture. pytest loads this module in every run, so it imports nothing heavy until that is used."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from vflow_live.regression.result import Check


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("vflow", "screenshot regression checks")
    group.addoption("--vflow-update", action="store_true", help="Record or approve the baselines of vflow_check.")
    group.addoption("--vflow-out", default="vflow-out", metavar="DIR", help="Folder for the reports of failed checks.")
    parser.addini("vflow_baselines", "Folder for baselines, from the root. Default: baselines/ beside each test file.")
    parser.addini("vflow_clock", "The date that pages see in tests that use vflow_check, or off.")


@pytest.fixture
def vflow_check(page: Any, request: pytest.FixtureRequest) -> Callable[..., Check]:
    """Call it to fail the test unless `page` looks as in its baseline. It takes the options of `vflow_live.check`."""
    from vflow_live.base.errors import VflowError
    from vflow_live.base.files import withdraw
    from vflow_live.browser.clock import pin
    from vflow_live.measure.invocation import shell
    from vflow_live.regression.api import check
    from vflow_live.regression.rerun import Rerun

    config, file = request.config, request.path
    pin(page, config.getini("vflow_clock") or True)
    module = file.relative_to(config.rootpath) if file.is_relative_to(config.rootpath) else Path(file.name)
    chosen = config.getini("vflow_baselines")
    root = config.rootpath / chosen / module.with_suffix("") if chosen else file.parent / "baselines" / file.stem
    test = request.node.nodeid.partition("::")[2]
    used: list[str | None] = []

    def run(name: str | None = None, *, target: Any = page, **options: Any) -> Check:
        __tracebackhide__ = True
        used.append(name)
        repeat = used.count(name)
        folder = _folder_name("-".join(filter(None, [test, name, str(repeat) if repeat > 1 else None])))
        # What a test no longer names leaves the baseline at an update.
        options = {"path": (), "start": None, "mask": ()} | options
        out = config.invocation_params.dir / config.getoption("vflow_out") / module.with_suffix("") / folder
        try:
            withdraw(out, "check")
            result = check(target, root / folder, update=config.getoption("vflow_update"), **options)
            if not result:
                here = config.invocation_params.dir
                again = ["pytest", f"{file.relative_to(here) if file.is_relative_to(here) else file}::{test}"]
                again += [f"--vflow-out={own}"] if (own := config.getoption("vflow_out")) != "vflow-out" else []
                result.rerun = Rerun(shell(again), shell([*again, "--vflow-update"]))
                result.save(out)
                raise AssertionError(f"{result!r}\nReport: {out / 'report.html'}\nTo approve: {result.rerun.update}")
        except VflowError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if result.varying or any(outcome.unseen for outcome in result.outcomes):
            request.node.warn(pytest.PytestWarning(repr(result)))
        return result

    return run


def _folder_name(text: str) -> str:
    """Readable, yet distinct for tests whose names differ only in signs or capitals."""
    from vflow_live.project.file import folder_name

    name = folder_name(text)
    plain = text.replace("[", "-").replace("]", "") == name.lower()
    return name if plain else f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
