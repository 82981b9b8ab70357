"""HTML that stands alone: a page's report, a talk or a single view, and a model's picture in a notebook."""

import base64
import html
import json
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from mdpcore import words
from mdpcore.errors import ModelError
from mdpcore.figures.model.script import best_policy_panel
from mdpcore.figures.policy_words import describe_named
from mdpcore.figures.scene import build_scene
from mdpcore.figures.stage import GAMMA, HORIZON, Column, Stage, scene_panel, spans, to_json
from mdpcore.model.table import COLUMNS
from mdpcore.planning import solve
from mdpcore.project import Project
from mdpcore.project.compiling import written_out

WEB = Path(__file__).parent / "web"
MOST_ROWS = 500

_STYLE = """
:root { color-scheme: light dark; --mdp-gutter: 32px; }
body { margin: 0; background: var(--mdp-page); color: var(--mdp-text); font: 16px var(--mdp-font); }
main { max-width: 1216px; margin: auto; padding: 24px var(--mdp-gutter); }
main > h1 { margin: 0 0 4px; font-size: 26px; font-weight: 600; }
main > table { display: block; overflow-x: auto; border-collapse: collapse; white-space: nowrap; }
main > table :is(td, th) { padding: 3px 24px 3px 0; border-bottom: 1px solid var(--mdp-halo); }
main > table:not(.numbers) th { text-align: left; }
main > .numbers :is(td, th) { text-align: right; }
pre { padding: 12px; border-radius: 8px; background: var(--mdp-panel); overflow: auto; }
@media (min-width: 761px) { main > .mdp-stage { height: 560px; } }
body > .mdp-stage { height: 100vh; }
#talk { display: flex; flex-direction: column; }
#talk > .mdp-stage { flex: 1; min-height: 0; padding: 8px var(--mdp-gutter); }
#talk > .mdp-stage > h1 { display: block; }
.mdp-talk :is(.mdp-aside, .mdp-columns > div:not(:has(> :not(.mdp-aside)))) { display: none; }
.mdp-talk .mdp-panel-tabs > header .mdp-note { display: none; }
@media (min-width: 761px) { #talk { height: 100vh; } }
@media (min-width: 1100px) { .mdp-talk { --mdp-scale: 1.4; } }
@media (max-width: 760px) { :root { --mdp-gutter: 12px; } }
"""
_SHOW_STAGE = 'figures.mountStage(document.getElementById("stage"), { plotly }).update(data)'
_SHOW_TALK = 'figures.mountTalk(document.getElementById("talk"), data, plotly)'


def notebook_picture(project: Project) -> str:
    """The project's diagram in a frame of its own, so that it cannot disturb the notebook.

    A script's map would be blank, and so shows the best policy.
    """
    picture = scene_panel(build_scene(project.draft))
    if project.draft.script is not None:
        with suppress(ModelError):
            picture = best_policy_panel(project.draft, solve(project.mdp, project.gamma, project.horizon), [])
            picture = replace(
                picture, note=f"at γ = {words.discount(project.gamma)}{words.over(project.horizon)}"
            )
    stage = Stage(project.name, [Column(1, [picture])])
    page = _page(project.name, '<div id="stage"></div>', stage)
    return f'<iframe srcdoc="{html.escape(page)}" style="width: 100%; height: 400px; border: 0"></iframe>'


def report(
    stage: Stage,
    project: Project,
    snippet: str = "",
    fonts: str = "",
    attached: tuple[str, str] | None = None,
) -> str:
    """A stage, still interactive, over the model and the settings that it came from. Needs no network.

    `attached` is the name and the text of the project's file, for the reader to save.
    """
    draft = project.draft
    headline = "".join(span.text for span in spans(stage.headline))
    settings = [
        project.name,
        f"γ = {words.discount(project.gamma)} (interest {words.interest(project.gamma)})",
        *_other_settings(project),
    ]
    table = written_out(draft.rows, draft.states, draft.rules)[COLUMNS]
    table = table.rename(columns={"next_state": "next state", "reward": words.noun(draft.rules.costs)})
    left_out = f"<p>The first {MOST_ROWS} of {len(table):,} rows.</p>" if len(table) > MOST_ROWS else ""
    model = left_out + table.head(MOST_ROWS).to_html(index=False, border=0)
    if draft.script is not None:
        model = f"<pre>{html.escape(draft.script)}</pre>"
    policies = [
        f"<li><b>{html.escape(name)}</b>: {html.escape(describe_named(project.mdp, policy))}</li>"
        for name, policy in project.policies.items()
    ]
    summary = stage.summary().to_html(index=False, border=0, classes="numbers") if stage.summary else ""
    if attached:
        link = f'download="{html.escape(attached[0])}" href="{_address(attached[1], "application/json")}"'
        model += f"<p><a {link}>{html.escape(attached[0])}</a> opens in MDP Explorer and in Python.</p>"
    body = f"""<main>
<h1>{html.escape(headline)}</h1>
<p>{html.escape(" · ".join(settings))}</p>
<div id="stage"></div>
{f"<h2>The numbers</h2>{summary}" if summary else ""}
{f"<h2>Policies</h2><ul>{''.join(policies)}</ul>" if policies else ""}
<h2>The model</h2>{model}
{f"<h2>The same numbers in Python</h2><pre>{html.escape(snippet)}</pre>" if snippet else ""}
</main>{_equipment([stage], fonts)}"""
    return _page(f"{project.name}: {headline}", body, stage)


def talk(title: str, slides: Sequence[tuple[str, Project, Stage]], fonts: str = "") -> str:
    """Slides for a clicker, each from its line, its project and its stage. One alone suits a frame."""
    data = [
        {
            "text": text,
            "settings": " · ".join(_fixed_settings(project, stage)),
            "stage": replace(stage, snippet=""),
            "stops": stage.frames.stops(),
        }
        for text, project, stage in slides
    ]
    body = f'<div id="talk"></div>{_equipment([stage for *_, stage in slides], fonts)}'
    return _page(title, body, data, _SHOW_TALK)


def _other_settings(project: Project, but: str | None = None) -> list[str]:
    values = [f"{name} = {each.value}" for name, each in project.draft.parameters.items() if name != but]
    return values + ([f"horizon {project.horizon:,}"] if project.horizon and but != HORIZON else [])


def _fixed_settings(project: Project, stage: Stage) -> list[str]:
    """All but the one that a drag moves."""
    dial = stage.frames.dial
    return [f"γ = {words.discount(project.gamma)}"] * (dial != GAMMA) + _other_settings(project, dial)


def _equipment(stages: Sequence[Stage], fonts: str) -> str:
    """The fonts and, where there is a chart, Plotly."""
    from plotly.offline import get_plotlyjs

    charted = any(panel.kind == "chart" for stage in stages for panel in stage.panels())
    script = f'<script src="{_address(get_plotlyjs())}"></script>' if charted else ""
    return f"<style>{fonts}</style>{script}"


def _page(title: str, body: str, content: object, show: str = _SHOW_STAGE) -> str:
    data = to_json(content).decode().replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{html.escape(title)}</title><link rel="icon" href="data:,">
{_head()}
<body>{body}
<script type="application/json" id="data">{data}</script>
<script type="module">
import * as figures from "mdp/index.js";
const data = JSON.parse(document.getElementById("data").textContent);
const plotly = async () => window.Plotly;
{show};
</script></body></html>"""


@cache
def _head() -> str:
    """The styles, and an import map that carries every module of web/."""
    names = [path.relative_to(WEB).as_posix() for path in WEB.rglob("*.js")]
    modules = {f"mdp/{name}": _address(_with_mapped_imports(name)) for name in names}
    styles = "".join(path.read_text(encoding="utf-8") for path in sorted(WEB.rglob("*.css")))
    return (
        f'<style>{styles}{_STYLE}</style><script type="importmap">{json.dumps({"imports": modules})}</script>'
    )


def _with_mapped_imports(name: str) -> str:
    """A module with no address of its own cannot import by relative path."""

    def mapped(found: re.Match[str]) -> str:
        return f'from "mdp/{posixpath.normpath(posixpath.join(posixpath.dirname(name), found[1]))}"'

    return re.sub(r'from "(\..*?)"', mapped, (WEB / name).read_text(encoding="utf-8"))


def _address(source: str, kind: str = "text/javascript") -> str:
    return f"data:{kind};charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"
