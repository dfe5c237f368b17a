"""Baselines on disk: a folder per viewport, with baseline.json and a PNG per picture.

Files keep their names from one update to the next, so that git shows picture beside picture. baseline.json holds a
checksum of each picture's pixels, and replacing it is the one step that commits an update: new pictures wait under
a second name until then, and a reader takes whichever of the two has the right checksum.
"""

import contextlib
import json
import math
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import Any

from vflow_live.base.errors import InputError
from vflow_live.base.files import occupied, write_atomically, writing
from vflow_live.base.locks import locked
from vflow_live.browser.device import DESKTOP, Device, Size
from vflow_live.browser.packed import Photo
from vflow_live.browser.screenshots import MAX_PIXELS
from vflow_live.measure.page_scroll import PageScroll
from vflow_live.page.components import Box
from vflow_live.project.file import folder_name
from vflow_live.regression import png
from vflow_live.regression.snapshot import (
    FORMAT,
    Block,
    ExtraView,
    LateText,
    ScreenBoxes,
    Snapshot,
    StoredComponent,
    Surface,
    in_blocks,
    shared,
)

INDEX = "baseline.json"
_SPACING = ("margin", "padding", "border", "gap")
_PICTURE = re.compile(r"((view-\d+-)?(page|scroller-\d+)|screen-\d+)\.png")


def folder_for(root: Path, device: Device | Size, recording: bool = False) -> Path:
    """A window's is named by its size, and a device's by its name too. A bare size is a caller's own page."""
    if not isinstance(device, Device):
        return root / f"{device[0]}x{device[1]}"
    shared = folder_for(root, device.size)
    is_window = device.is_like(DESKTOP)
    traits = astuple(replace(device, name=""))
    name = "window" if is_window else folder_name(device.name).lower() or f"{zlib.crc32(repr(traits).encode()):08x}"
    if (own := shared.with_name(f"{shared.name}-{name}")).exists():
        return own
    if recording and not is_window and (device.scale or 1) == 1:  # under its size alone it would pass for a window's
        return own
    scale = _scale_in(shared)
    is_ours = is_window if scale is None else math.isclose(scale, device.scale or 1, abs_tol=0.01)
    return shared if is_ours else own


def _scale_in(folder: Path) -> float | None:
    """Baselines once lay under a size alone, and there only their pixel ratio tells a device's from a window's."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        data = json.loads((folder / INDEX).read_bytes())
        return scale if (scale := float(data["environment"]["scale"])) != 1 or data["format"] < 3 else None
    return None


def read(folder: Path) -> Snapshot | None:
    """None if nothing has been recorded there. Waits for an update that is being written."""
    try:
        if not folder.is_dir():
            return None
        with locked(folder):
            return _read(folder)
    except OSError as error:
        raise _damaged(folder, f"{Path(error.filename or INDEX).name}: {error.strerror}") from error


def _read(folder: Path) -> Snapshot | None:
    try:
        if not (folder / INDEX).exists() and not any(_pictures_in(folder)):
            return None
        data = json.loads((folder / INDEX).read_bytes())
        if _of(int, data["format"]) > FORMAT:
            raise InputError(f"The baseline in {folder} has format {data['format']}. Upgrade vflow-live to open it.")
        return _snapshot(data, folder)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise _damaged(folder, f"{INDEX} is not as it was written; look for merge conflicts") from error


def write(folder: Path, snapshot: Snapshot) -> None:
    files: dict[str, bytes] = {}

    def stored(name: str, photo: Photo) -> dict[str, str]:
        files[name], checksum = png.encode(photo)
        return {"picture": name, "checksum": checksum}

    parts: list[tuple[dict[str, int], str, Snapshot | ExtraView]] = [({}, "", snapshot)]
    parts += [({"view": number}, f"view-{number}-", view) for number, view in enumerate(snapshot.views, start=1)]
    head = {key: getattr(snapshot, key) for key in ("title", "viewport", "environment", "masks", "path", "selectors")}
    head |= {"start": snapshot.start} if snapshot.start else {}
    head |= {"hidden": snapshot.hidden} if snapshot.hidden else {}
    lists: dict[str, list[dict[str, Any]]] = {
        "surfaces": [
            {"address": each.address, "origin": each.origin, "window": each.window}
            | mark
            | stored(prefix + (f"scroller-{place}.png" if place else "page.png"), each.photo)
            for mark, prefix, part in parts
            for place, each in enumerate(part.surfaces)
        ],
        "screens": [
            {"path": each.path, "components": each.items, "boxes": each.boxes}
            | ({} if each.scroll is None else {"scroll": asdict(each.scroll)})
            | ({} if each.picture is None else stored(f"screen-{place}.png", each.picture))
            for place, each in enumerate(snapshot.screens, start=1)
        ],
        "components": [
            {key: getattr(item, key) for key in ("kind", "text", "address", "surface", "box", "style")} | mark
            for mark, _, part in parts
            for item in part.items
        ],
        "views": [{"kind": view.kind, "address": view.address} for view in snapshot.views],
        "passing": [each._asdict() for each in snapshot.passing],
        "blocks": [_unusual(block) for block in snapshot.blocks],
    }
    with occupied(folder):
        _finish(folder)
        for name, content in files.items():
            write_atomically(_waiting(folder / name), content)
        write_atomically(folder / INDEX, _lines({"format": snapshot.format} | head, lists))
        _finish(folder, just_written=True)


def _unusual(block: Block) -> dict[str, Any]:
    """Without what has its default, which is most."""
    rest = {key: getattr(block, key) for key in (*_SPACING, "size") if any(getattr(block, key))}
    rest |= ({} if block.flows else {"flows": False}) | ({"components": block.components} if block.components else {})
    return {"depth": block.depth, "address": block.address, "box": block.box} | rest


def _block(row: dict[str, Any]) -> Block:
    block = Block(box=_box(row.pop("box")), **row)
    lengths = [len([*map(math.isfinite, getattr(block, key))]) for key in _SPACING]
    if lengths != [4, 4, 4, 2] or len(block.size) != 2 or min(_of(int, block.depth), _of(int, block.components)) < 0:
        raise ValueError("not a block")
    _of(str, block.address)
    return block


def _finish(folder: Path, just_written: bool = False) -> None:
    """Give the pictures that baseline.json means their own names, and remove any others of ours."""
    if not (folder / INDEX).exists():
        return
    data = json.loads((folder / INDEX).read_bytes())
    wanted = {each["picture"]: each["checksum"] for each in [*data["surfaces"], *data["screens"]] if "picture" in each}
    with writing(folder):
        for name, checksum in wanted.items():
            if just_written or _holding(_waiting(folder / name), checksum) is not None:
                _waiting(folder / name).replace(folder / name)
        for file in [*folder.glob(".*.png.next"), *_pictures_in(folder)]:
            if file.name not in wanted:
                file.unlink()


def _lines(head: dict[str, Any], lists: dict[str, list[dict[str, Any]]]) -> str:
    """JSON with a line per component, so that a diff shows which ones changed."""

    spelt = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    parts = [f'  "{key}": {spelt(value)}' for key, value in head.items()]
    for key, rows in lists.items():
        parts.append(f'  "{key}": [\n' + ",\n".join(f"    {spelt(row)}" for row in rows) + "\n  ]")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _part(data: dict[str, Any], folder: Path, view: int | None) -> tuple[list[Surface], list[StoredComponent]]:
    """The surfaces and components of a view, or of the page itself."""
    surfaces = [
        Surface(_of(str, each["address"]), _pair(each["origin"]), _box(each["window"]), _picture(folder, each))
        for each in data["surfaces"]
        if each.get("view") == view
    ]
    items = [
        StoredComponent(
            kind=_of(str, each["kind"]),
            text=_of(str, each["text"]),
            address=_of(str, each["address"]),
            surface=range(len(surfaces)).index(each["surface"]),
            box=_box(each["box"]),
            style=shared(_texts(each["style"])),
        )
        for each in data["components"]
        if each.get("view") == view
    ]
    if not surfaces:
        raise ValueError("empty")
    return surfaces, items


def _snapshot(data: dict[str, Any], folder: Path) -> Snapshot:
    if data["format"] == 1:
        data = data | {"views": [], "passing": [], "blocks": []}
    surfaces, items = _part(data, folder, None)
    blocks = [_block(each) for each in data["blocks"]]
    screens = [
        ScreenBoxes(
            boxes=[_box(box) for box, _ in zip(each["boxes"], each["components"], strict=True)],
            items=[range(-1, len(items)).index(item) - 1 for item in each["components"]],
            path=[range(len(each["boxes"])).index(step) for step in each["path"]],
            picture=_picture(folder, each)[:] if "picture" in each else None,
            scroll=_scroll(each["scroll"], range(len(each["boxes"])), surfaces) if "scroll" in each else None,
        )
        for each in data["screens"]
    ]
    if not screens:
        raise ValueError("empty")
    return Snapshot(
        title=_of(str, data["title"]),
        viewport=_pair(data["viewport"]),
        environment=_texts(data["environment"]),
        masks=[_of(str, mask) for mask in _of(list, data["masks"])],
        path=[_of(str | int, step) for step in _of(list, data["path"])],
        selectors=[_of(str | int, step) for step in _of(list, data["selectors"])],
        surfaces=surfaces,
        items=in_blocks(items, blocks),
        screens=screens,
        format=data["format"],
        start=_of(str | None, data.get("start")),
        hidden=[_of(str, selector) for selector in _of(list, data.get("hidden", []))],
        blocks=blocks,
        views=[
            ExtraView(_of(str, each["kind"]), _of(str, each["address"]), *_part(data, folder, number))
            for number, each in enumerate(data["views"], start=1)
        ],
        passing=[
            LateText(_of(int, each["second"]), _of(str, each["address"]), _of(str, each["text"]))
            for each in data["passing"]
        ],
    )


def _scroll(data: Any, numbers: range, surfaces: Sequence[Surface]) -> PageScroll:
    def keyed(name: str) -> dict[int, Any]:
        return {numbers.index(int(number)): value for number, value in _of(dict, data[name]).items()}

    def groups(name: str) -> dict[int, list[int]]:
        return {number: [*map(numbers.index, others)] for number, others in keyed(name).items()}

    if not 0 < float(data["zoom"]) <= 10 or not all(0 <= float(data.get(key, 0)) < 10**6 for key in ("depth", "start")):
        raise ValueError("out of range")
    return PageScroll(
        range(len(surfaces)).index(data["surface"]),
        float(data["depth"]),
        float(data["zoom"]),
        _of(bool, data["mirrored"]),
        {number: (float(start), float(end)) for number, (start, end) in keyed("held").items()},
        groups("parts"),
        {number: float(share) for number, share in keyed("found").items()},
        _of(bool, data["goes_on"]),
        float(data.get("start", 0)),
        None if data.get("twins") is None else groups("twins"),
    )


def _of(kind: Any, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError(kind)
    return value


def _texts(table: dict[str, Any]) -> dict[str, str]:
    return {key: _of(str, value) for key, value in table.items()}


def _pair(values: list[Any]) -> tuple[int, int]:
    first, second = values
    return _of(int, first), _of(int, second)


def _box(values: list[Any]) -> Box:
    if not all(map(math.isfinite, values)):
        raise ValueError("not a number")
    return Box(*values)


def _picture(folder: Path, entry: dict[str, Any]) -> Photo:
    if not _PICTURE.fullmatch(entry["picture"]):
        raise ValueError("not one of our names")
    file = folder / entry["picture"]
    for candidate in (file, _waiting(file)):
        if (picture := _holding(candidate, entry["checksum"])) is not None:
            return picture
    if file.read_bytes().startswith(b"version https://git-lfs"):
        raise InputError(f"{file} is a Git LFS pointer. Fetch the pictures with `git lfs pull`.")
    raise _damaged(folder, f"{file.name} is not the picture that {INDEX} describes")


def _holding(file: Path, checksum: str) -> Photo | None:
    """The picture in a file, if it has these pixels. An image optimizer may have rewritten the bytes."""
    found = png.decode(file.read_bytes(), MAX_PIXELS) if file.exists() else None
    return found[0] if found and found[1] == checksum else None


def _waiting(file: Path) -> Path:
    return file.with_name(f".{file.name}.next")


def _pictures_in(folder: Path) -> Iterator[Path]:
    return (file for file in folder.glob("*.png") if _PICTURE.fullmatch(file.name))


def _damaged(folder: Path, cause: str) -> InputError:
    return InputError(
        f"The baseline in {folder} is damaged ({cause}). It was left as it is. "
        "Restore it from version control, or delete that folder and record it again."
    )
