"""Model: the canvas and the table of one Draft, with its rules, parameters and import."""

from contextlib import suppress
from dataclasses import replace

from mdpcore import ModelError, words
from mdpcore.figures.model.headline import best_path, model_headline
from mdpcore.figures.stage import Column, Stage, scene_panel
from mdpcore.planning import solve
from mdpcore.project import Project
from pages.model import editor_data, importing, scripting
from pages.ui.server import putting_off, startup
from pages.ui.server.compute import compute, remember
from pages.ui.shell import stage
from pages.ui.shell.navigation import Page
from pages.ui.sync import channel, components, session

MOST_STARTS = 40
MOST_AT_ONCE = 5000  # outcomes; a larger model is drawn before it is solved, and so without its best path


def headline(project: Project) -> str:
    if problems := editor_data.open_problems(project.draft):
        return f"The model has {words.count(len(problems), 'problem')} to mend"
    if project.draft.checked.mdp is None:
        return "Link the states with arrows" if project.draft.states else "Draw a model, or type its table"
    try:
        return model_headline(project, compute(solve, project.mdp, project.gamma, project.horizon))
    except ModelError as error:
        return str(error)


def _path(project: Project) -> tuple[int, ...]:
    """The outcomes of the path that the headline tells of."""
    mdp = project.draft.checked.mdp
    if mdp and project.horizon is None and mdp.rewards.any() and len(mdp.rewards) <= MOST_AT_ONCE:
        # On a first start, the editor does not wait for the solver to be compiled.
        if startup.compiling.is_set() and putting_off.put_off("", solve, mdp, project.gamma, None):
            return ()
        with suppress(ModelError):  # which the headline tells
            if path := best_path(compute(solve, mdp, project.gamma, None)):
                return tuple(path.outcomes.tolist())
    return ()


def main_stage(project: Project) -> Stage:
    """The editor's picture, for exports."""
    if project.draft.script is not None:
        return replace(scripting.picture(project), headline=headline(project))
    scene = editor_data.model_scene(project.draft, vars(project.views.model), _path(project))
    return Stage(headline(project), [Column(1, [scene_panel(scene)])])


def show() -> None:
    project = session.project()
    draft, view = project.draft, vars(replace(project.views.model, more=None))
    top = stage.Top()
    with putting_off.allowed() as postponed:
        path = _path(project) if draft.script is None else ()
    if draft.script is None:
        shown = remember(editor_data.editor_data, draft, view | channel.rows_in_sight(), path)
        channel.mount("model/web/editor.js", shown | {"view": view}, "editor")
    else:
        scripting.editor(project)

    channel.mount("model/web/pasting.js", {}, "pasting")
    panel = stage.more(["Rules", "Parameters", "Import", "Gestures"] if draft.script is None else ["Import"])
    if panel == "Rules":
        starts = [(name, state.start) for name, state in draft.states.items() if state.start]
        about = {"name": project.name, "starts": starts[:MOST_STARTS], "startCount": len(starts)}
        channel.mount("model/web/rules.js", editor_data.settings_data(draft) | about, "rules")
    elif panel == "Parameters":
        channel.mount("model/web/parameters.js", editor_data.settings_data(draft), "parameters")
    elif panel == "Import":
        importing.import_panel()
    elif panel == "Gestures":
        components.mount("model/web/gestures.js", None, "gestures")

    if postponed:
        putting_off.catch_up(postponed)
    # Last, so that the editor never waits for a large model to be solved.
    top.headline(headline(project))
    if draft.checked.mdp:
        top.export(lambda: main_stage(project))


PAGE = Page("Model", show, [importing.answer_question, importing.paste_text], main_stage)
