"""The bridge to the JavaScript modules in the web/ folders."""

from functools import cache
from typing import Any

import streamlit as st

from mdpcore.figures.stage import to_json
from pages.ui.server import assets


@cache
def _loader() -> Any:
    source = assets.SCRIPTS["ui/sync/web/loader.js"].read_text(encoding="utf-8")
    return st.components.v2.component("mdp", js=source, isolate_styles=False)


def mount(script: str, data: object, key: str) -> None:
    """Run the module at that path within pages/.

    It exports `mount(root, host)`, which returns `{update(data), destroy()}`."""
    message = to_json({"script": script, "folder": assets.FOLDER, "data": data})
    _loader()(data=message, key=key, on_value_change=lambda: None)


def received(key: str) -> Any:
    """What the component last passed to `host.send`, or None. It can be read before `mount`."""
    return st.session_state.get(key, {}).get("value")
