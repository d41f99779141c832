"""The CSS in an SVG, with its references renamed and nothing left that fetches or follows a theme."""

import re
from urllib.parse import unquote

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
IMPORT = re.compile(r"""@import(?:"[^"]*"|'[^']*'|\([^()]*\)|[^;])*;?""", re.I)
FETCH = re.compile(r"(url|src|image|image-set|expression)\(([^)]*)\)?", re.I)
EMBEDDED_FONT = re.compile(r"data:(?:font|application)/[\w.+-]+;(?:charset=[\w-]+;)?base64,[\w+/=]+")
UP_TO_BRACE = re.compile(r"[^{}]+\{?")
ID_OR_CLASS = re.compile(r"([#.])([^\W\d][\w-]*)")
PREFERENCE = re.compile(
    r"\(\s*(?:prefers-[\w-]+|forced-colors|inverted-colors)\s*(?::\s*([\w-]+)\s*)?\)", re.I
)
EITHER_SCHEME = re.compile(r"color-scheme\s*:\s*(?:light\s+dark|dark\s+light)", re.I)
USUAL_PREFERENCES = ("light", "no-preference", "none")


class Aliases(dict[str, str]):
    """Meaningless stand-ins for ids and classes, which editors take from the names of layers."""

    def __missing__(self, name: str) -> str:
        self[name] = f"n{len(self)}"
        return self[name]


def clean_value(css: str, aliases: Aliases) -> str:
    def replace(call: re.Match[str]) -> str:
        target = call[2].strip().strip("'\"")
        if target.startswith("#"):
            return f"url(#{aliases[unquote(target[1:])]})"
        return f"url({target})" if EMBEDDED_FONT.fullmatch(target) else "none "

    return _for_every_theme(FETCH.sub(replace, _plain(css)) if "(" in css else css)


def _for_every_theme(css: str) -> str:
    """Everyone gets the drawing as it is in a light theme with no accessibility mode."""

    def settled(query: re.Match[str]) -> str:
        always, never = "(min-width: 0)", "(max-width: 0)"
        return always if (query[1] or "").lower() in USUAL_PREFERENCES else never

    return EITHER_SCHEME.sub("color-scheme: only light", PREFERENCE.sub(settled, css))


def clean_style_sheet(css: str, aliases: Aliases) -> str:
    def clean_part(part: re.Match[str]) -> str:
        text = clean_value(part[0], aliases)
        if not text.endswith("{"):
            return text
        return ID_OR_CLASS.sub(lambda name: name[1] + aliases[name[2]], text)

    return UP_TO_BRACE.sub(clean_part, IMPORT.sub(" ", _plain(css))).strip()


def _plain(css: str) -> str:
    # An escape could spell `url` in disguise. Spaces stop the remains from joining up into it.
    return COMMENT.sub(" ", css).replace("\\", " ")
