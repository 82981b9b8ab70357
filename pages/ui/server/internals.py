"""All that our Python knows of Streamlit's and Plotly's insides. Check it when either is upgraded."""

import inspect
from functools import partial
from pathlib import Path

import PIL.Image  # noqa: F401
import plotly
import streamlit.emojis
from streamlit import cli_util, net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx

PLOTLY_SCRIPT = Path(plotly.__file__).parent / "package_data" / "plotly.min.js"

_SITE = Path(streamlit.__file__).parent / "static"
_MEDIA = _SITE / "static" / "media"
TEXT_FONT = next(_MEDIA.glob("SourceSansVF-Upright.*.woff2"))
FORMULA_FONT = next(_MEDIA.glob("KaTeX_Math-Italic.*.woff2"))

open_browser = cli_util.open_browser


def _without_icon_preload(file: Path) -> bytes:
    """Streamlit would fetch its large icon font at once. This leaves it until an icon is shown."""
    return file.read_bytes().replace(b'document.fonts.load(`1em "', b'Promise.resolve(`1em "')


# Streamlit's scripts and styles by their addresses, which hold a hash of their content.
STATIC_READERS = {
    path.relative_to(_SITE).as_posix(): partial(_without_icon_preload, path)
    for kind in ("js", "css")
    for path in _SITE.glob(f"static/{kind}/*.{kind}")
}


def on_a_page() -> bool:
    """Whether this thread is running a visitor's page."""
    return get_script_run_ctx(suppress_warning=True) is not None


def stay_local() -> None:
    """Streamlit would ask an outside service for this machine's address whenever a foreign page connects."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def do_first_visit_work() -> None:
    """Streamlit would do this, and import its emojis and PIL, with the rest of a hall waiting."""
    inspect.stack()
