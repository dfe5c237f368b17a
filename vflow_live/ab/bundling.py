"""One small script from the readable modules in scripts/ and a test's settings."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import ascii_letters

import rcssmin
import rjsmin

_SCRIPTS = Path(__file__).with_name("scripts")
_WORD = re.compile(r'"[^"]*"|(?<!\.)\.\w+|(?<=[{,])\w+:|\w+')
"""Strings, properties and object keys are matched whole, so that only a variable equals its bare name."""
_DECLARED = re.compile(r"(?:\b(?:const |let |function |catch\()|\((?:\.\.\.)?(?=[^()]*\)=>))(\w+)")


def bundle(name: str, settings: Mapping[str, object], stylesheets: Mapping[str, str]) -> str:
    """scripts/NAME.js, calling its `run` with `settings` and, as their `css`, the stylesheets."""
    modules = "".join((_SCRIPTS / file).read_text("utf-8") for file in ("page.js", f"{name}.js"))
    code: str = rjsmin.jsmin(re.sub(r"^(import .*|export )", "", modules, flags=re.M))
    declared = dict.fromkeys(["test", "win", "pattern", *_DECLARED.findall(code)])
    short = dict(zip(declared, ascii_letters[: len(declared)], strict=True)) | {"const": "let"}
    code = _WORD.sub(lambda word: short.get(word[0], word[0]), code).replace(";}", "}")
    test = {**settings, "css": {variant: rcssmin.cssmin(css) for variant, css in stylesheets.items()}}
    return f"(()=>{{{code}\n{short['run']}({_literal(test)},window)}})();\n"


def _literal(value: object) -> str:
    """ASCII that reads the same in a page of any encoding, and can neither end a script element nor open a template."""
    text = json.dumps(value, separators=(",", ":"))
    return re.sub(r"<|(?<=\{)[{%#]", lambda sign: f"\\u{ord(sign[0]):04x}", text)
