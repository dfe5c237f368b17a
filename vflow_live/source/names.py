"""Names as the source writes them, and as builds change them."""

import html
import re
import unicodedata

_MODULE_CLASSES = [
    r"_(?P<name>.+)_[a-z\d]{5}_\d+",  # Vite
    r"[\w-]+?-module(?:-s?css-module)?__[\w-]{6,7}?__(?P<name>.+)",  # Turbopack
    r"[\w-]+?-module(?:--|__)(?P<name>.+?)(?:--|___?)[\w-]{5,8}",  # Gatsby, webpack
    r"[A-Za-z\d-]+__?(?P<name>.+?)___?(?![a-z]{5})[\w-]{5}",  # webpack
    r"[A-Za-z\d-]+_(?P<name>[^_].*?)__[\w-]{5}",  # Next.js, Create React App
    r"_?(?=[\w-]{0,5}[A-Z\d])(?![A-Z][a-z]{5})[\w-]{6}_(?P<name>[a-zA-Z][\w-]*)",  # Lightning CSS
]
_SCOPE = r"\[(?:data-v-\w+|data-astro-cid-\w+)\]|\.(?:svelte-[a-z\d]{5,8}|astro-[a-zA-Z\d]{8})(?![\w-])"
_NAME = re.compile(r"([.#])((?:[\w-]|\\.)+)")
_INNERMOST = re.compile(r"(?<!\\):(?P<name>[\w-]+)\((?P<inner>(?:[^()\\]|\\.)*)\)")
_ATTRIBUTE = r"\[[^\]]*\]"


def local_name(built: str) -> str | None:
    """The name in its CSS module of a class that looks built from one."""
    for pattern in _MODULE_CLASSES:
        if found := re.fullmatch(pattern, built):
            return found["name"]
    return None


def module_of(built: str) -> str:
    """What all classes of one CSS module share: its name, or its hash."""
    if re.fullmatch(_MODULE_CLASSES[-1], built) and not any(re.fullmatch(each, built) for each in _MODULE_CLASSES[:-1]):
        return built.removesuffix(f"_{local_name(built)}")
    return built.split("_")[-2] if built.startswith("_") else re.split(r"-module|_", built)[0]


def scope_of(selector: str) -> str:
    """The mark that keeps a built selector to one component, if it has one."""
    found = re.search(_SCOPE, selector)
    return found[0].strip(".[]") if found else ""


def comparable(selector: str, as_module: bool = False) -> str:
    """What a selector in the source and the same one in a build have in common."""
    selector = re.sub(rf":where\((?:{_SCOPE})\)|{_SCOPE}|[\"']", "", selector)
    selector = re.sub(r":(?:global|local|deep)\(((?:[^()]|\([^()]*\))*)\)|:global\b", r"\1", selector)
    if as_module:
        selector = _NAME.sub(lambda found: found[1] + (local_name(found[2]) or found[2]), selector)
    selector = re.sub(r"(?<![\w\\.#-])[a-zA-Z]\w*(?![\w-])", lambda found: found[0].lower(), selector)
    return re.sub(r" ?([>+~,]) ?", r"\1", " ".join(selector.split()))


def names_in(selector: str) -> list[str]:
    """The classes and ids that must be on a page for a selector to match, each with its sign."""
    required = re.sub(rf"(?<!\\){_ATTRIBUTE}|{_SCOPE}", "", selector)
    while (outer := _INNERMOST.sub(_required_within, required)) != required:
        required = outer
    return [sign + name.replace("\\", "") for sign, name in _NAME.findall(required)]


def classes_in(css: str) -> set[str]:
    """All that its selectors mention, among other words that follow a dot."""
    return {name.replace("\\", "") for sign, name in _NAME.findall(css) if sign == "."}


def _required_within(call: re.Match[str]) -> str:
    return ": " if call["name"] in ("not", "is", "where") or "," in call["inner"] else f": {call['inner']} "


def letters(words: str) -> str:
    """What the words of a source and those that a page shows have in common."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", html.unescape(words)).casefold())
