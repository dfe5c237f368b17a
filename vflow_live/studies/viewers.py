"""Knows a viewer's name again in a later import, by a key that stays on this computer and out of the study."""

import hashlib
import hmac
import itertools
import re
import secrets
from pathlib import Path

import click

from vflow_live.base.files import read_text, write_atomically, writing
from vflow_live.base.text import folded
from vflow_live.studies.history import NO_KEY, ImportHistory

_HASH_ROUNDS = 20_000


class Viewers:
    def __init__(self, history: ImportHistory, present: set[str]) -> None:
        """`present` are the ids that have fixations. Hashes that `history` has without a key get one."""
        self._history, self._present = history, present
        self._folder = Path(click.get_app_dir("vflow-live"), "study-keys")
        self._hashes: dict[str, str] = {}
        bare = history.viewers.pop(NO_KEY, {})
        self.is_changed = False
        self._keys = {name: key for name in history.viewers if (key := self._read(name))}
        self._new = None if self._keys else secrets.token_hex(32)
        self._keys |= {_name_of(self._new): self._new} if self._new else {}
        for hashed, id in bare.items():
            self._remember(hashed, id)

    @property
    def missing_keys(self) -> list[Path]:
        return [self._file(name) for name in self._history.viewers if name not in self._keys]

    @property
    def strangers(self) -> set[str]:
        """The ids whose names only another computer can know again."""
        return (self._ids() - self._ids(*self._keys)) & self._present

    def known(self, name: str) -> str | None:
        hashed, stored = self._hashed(name), self._history.viewers
        found = (stored.get(own, {}).get(_keyed(key, hashed)) for own, key in self._keys.items())
        return next(filter(None, found), None)

    def add(self, name: str, id: str | None = None) -> str:
        """Without an `id`, the name gets the first free one."""
        taken = self._present | self._ids()
        id = id or next(each for number in itertools.count(1) if (each := f"v{number:03}") not in taken)
        self._remember(self._hashed(name), id)
        return id

    def save_key(self) -> None:
        if self._new and _name_of(self._new) in self._history.viewers:
            with writing(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
                self._folder.chmod(0o700)
            write_atomically(self._file(_name_of(self._new)), f"{self._new}\n")

    def _ids(self, *keys: str) -> set[str]:
        stored = self._history.viewers
        return {id for key in keys or stored for id in stored.get(key, {}).values()}

    def _remember(self, hashed: str, id: str) -> None:
        own, key = next(iter(self._keys.items()))
        self._history.viewers.setdefault(own, {})[_keyed(key, hashed)] = id
        self.is_changed = True

    def _hashed(self, name: str) -> str:
        """As format 1 stored it, so that a key can be put over those without knowing the names."""
        if (plain := folded(name)) not in self._hashes:
            salt = self._history.salt.encode()
            self._hashes[plain] = hashlib.pbkdf2_hmac(
                "sha256", plain.encode(errors="replace"), salt, _HASH_ROUNDS
            ).hex()
        return self._hashes[plain]

    def _file(self, name: str) -> Path:
        return self._folder / f"{name}.key"

    def _read(self, name: str) -> str | None:
        found = re.search(r"[0-9a-f]{64}", read_text(file)) if (file := self._file(name)).exists() else None
        return found[0] if found and _name_of(found[0]) == name else None


def _name_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def _keyed(key: str, hashed: str) -> str:
    return hmac.new(key.encode(), hashed.encode(errors="replace"), "sha256").hexdigest()
