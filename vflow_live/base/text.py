"""Turning bytes into text, comparing names as people type them, and printing them in order."""

import unicodedata
from collections.abc import Iterable


def encoding_of(content: bytes) -> str:
    """The codec that reads `content`, of those that editors and spreadsheets save in. Raises UnicodeError if none."""
    from charset_normalizer import from_bytes

    # With no sample to judge by its looks, which misleads on short files, the first encoding that is valid wins.
    match = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise UnicodeError("not text")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def decode(content: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text, without a byte-order mark. Raises UnicodeError for anything else."""
    return content.decode(encoding_of(content))


def folded(name: str) -> str:
    """What two spellings of one name share, whatever their letter case, spaces and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def in_order(names: Iterable[str]) -> str:
    """Such as “Title” → “Buy”. Right-to-left names would swap places around an arrow, but not around a word."""
    names = list(names)
    is_mixed = any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for name in names for letter in name)
    return (", then " if is_mixed else " → ").join(names)
