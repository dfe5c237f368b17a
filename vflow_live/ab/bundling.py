"""One small script from the readable modules in scripts/ and a test's settings."""

import json
import re
from pathlib import Path
from string import ascii_letters

import rjsmin

_SCRIPTS = Path(__file__).with_name("scripts")
_WORD = re.compile(r'"[^"]*"|(?<!\.)\.\w+|(?<=[{,])\w+:|\w+')
"""Strings, properties and object keys are matched whole, so that only a variable equals its bare name."""


def bundle(name: str, settings: object) -> str:
    """scripts/NAME.js, calling its `run` with `settings`."""
    modules = "".join((_SCRIPTS / file).read_text("utf-8") for file in ("page.js", f"{name}.js"))
    code: str = rjsmin.jsmin(re.sub(r"^(import .*|export )", "", modules, flags=re.M))
    declared = dict.fromkeys(["test", "win", *re.findall(r"\b(?:const|let|function) (\w+)", code)])
    short = dict(zip(declared, ascii_letters[: len(declared)], strict=True)) | {"const": "let"}
    code = _WORD.sub(lambda word: short.get(word[0], word[0]), code).replace(";}", "}")
    return f"(()=>{{{code}\n{short['run']}({_literal(settings)},window)}})();\n"


def _literal(value: object) -> str:
    """ASCII that reads the same in a page of any encoding, and can neither end a script element nor open a template."""
    text = json.dumps(value, separators=(",", ":"))
    return re.sub(r"<|(?<=\{)[{%#]", lambda sign: f"\\u{ord(sign[0]):04x}", text)
