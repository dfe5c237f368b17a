"""Words as a command line."""

import os
import re
import shlex
from collections.abc import Iterable


def shell(words: Iterable[object]) -> str:
    """One line for this system's shell, in which each word stays one word."""
    if os.name != "nt":
        return shlex.join(map(str, words))
    return " ".join(
        word if re.fullmatch(r"[\w./\\:=-]+", word) else '"' + re.sub(r'(\\*)("|$)', _escaped, word) + '"'
        for word in map(str, words)
    )


def _escaped(found: re.Match[str]) -> str:
    """A doubled quote keeps cmd.exe inside the quotes, where & and > are plain text."""
    return found[1] * 2 + found[2] * 2
