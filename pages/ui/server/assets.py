"""The styles, fonts and scripts that the browser loads, all from this server."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

import pyarrow as pa
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mdpcore.figures.documents import WEB as FIGURES
from pages.ui.server import internals

PAGES = Path(__file__).parents[2]
ICON = (PAGES / "ui" / "shell" / "web" / "icon.svg").read_text(encoding="utf-8")

SCRIPTS = {
    "plotly.min.js": internals.PLOTLY_SCRIPT,
    **{f"figures/{path.relative_to(FIGURES).as_posix()}": path for path in sorted(FIGURES.rglob("*.js"))},
    **{path.relative_to(PAGES).as_posix(): path for path in sorted(PAGES.rglob("*.js"))},
}


def _font_face(family: str, file: Path, extra: str = "") -> str:
    source = f"url(data:font/woff2;base64,{base64.b64encode(file.read_bytes()).decode()})"
    return f'@font-face {{ font-family: "{family}"; font-weight: 100 900; src: {source}; {extra} }}'


# The text font's γ looks like a y, so that one glyph comes from the font of formulas.
_GAMMA_FONT = _font_face("MDP Gamma", internals.FORMULA_FONT, "unicode-range: U+03B3;")


@cache
def fonts() -> str:
    """CSS that carries the app's fonts, for a report that stands alone."""
    return _GAMMA_FONT + _font_face("Source Sans", internals.TEXT_FONT)


def styles() -> bytes:
    shell_first = sorted(PAGES.rglob("*.css"), key=lambda path: (path.name != "app.css", path))
    sheets = [*sorted(FIGURES.rglob("*.css")), *shell_first]
    return _GAMMA_FONT.encode() + b"".join(map(Path.read_bytes, sheets))


_OWN = {"styles.css": styles} | {name: path.read_bytes for name, path in SCRIPTS.items()}
# Relative to the page. It changes with any of our files, so browsers and proxies may keep them for good.
FOLDER = f"component/{hashlib.sha256(b''.join(read() for read in _OWN.values())).hexdigest()[:12]}/"
_READERS = {FOLDER + name: read for name, read in _OWN.items()} | internals.STATIC_READERS
_ADDRESS = re.compile(r".*/((?:component|static)/.*)")  # after any path prefix
_CODECS = {"br": "brotli", "gzip": "gzip"}  # browsers accept the first over HTTPS and from localhost


@cache
def _reply(name: str, encoding: str | None) -> Response:
    content = _READERS[name]()
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if encoding:
        content = pa.Codec(_CODECS[encoding], 6).compress(content, asbytes=True)
        headers["Content-Encoding"] = encoding
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    return Response(content, headers=headers, media_type=kind)


def serve_scripts(app: ASGIApp) -> ASGIApp:
    """Middleware, since Streamlit's own routes ignore a path prefix. Each file is compressed once.

    Streamlit's scripts and styles are among them, since it would send them uncompressed.
    """

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        asked = _ADDRESS.fullmatch(scope["path"]) if scope.get("method") == "GET" else None
        if asked and asked[1] in _READERS:
            accepted = Headers(scope=scope).get("accept-encoding", "")
            encoding = next((name for name in _CODECS if name in accepted), None)
            await _reply(asked[1], encoding)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return answer


def add_styles(app: ASGIApp) -> ASGIApp:
    """Middleware that ends the page with our styles, so that no run has to send them.

    They hold the notice for old browsers, in which Streamlit's script does not even start.
    """
    ending = f'<link rel="stylesheet" href="{FOLDER}styles.css">'.encode()

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "text/html" not in Headers(scope=scope).get("accept", ""):
            return await app(scope, receive, send)
        asked = MutableHeaders(scope=scope)
        for name in ("accept-encoding", "if-none-match", "if-modified-since"):  # these are of the bare page
            del asked[name]
        is_page = False

        async def send_with_styles(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # A download, such as a report, has its own.
                is_page = (
                    "text/html" in headers.get("content-type", "") and "content-disposition" not in headers
                )
                if is_page:
                    del headers["content-length"]
            elif is_page and not message.get("more_body"):
                message["body"] = message.get("body", b"") + ending
            await send(message)

        await app(scope, receive, send_with_styles)

    return answer
