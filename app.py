"""MDP Explorer. Start it with `streamlit run app.py --server.address localhost`."""

import os
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from mdpcore import ModelError
from pages.discount import page as discount
from pages.examples import page as examples
from pages.learn import page as learn
from pages.model import importing
from pages.model import page as model
from pages.paths import page as paths
from pages.solve import page as solve
from pages.ui.controls import policy_choice, policy_editor, sections
from pages.ui.server import assets, startup, turns, waiting
from pages.ui.shell import bar, messages, navigation, presenting, problems
from pages.ui.sync import channel, choices, keeping, session
from pages.what_if import page as what_if

PAGES = (model.PAGE, learn.PAGE, paths.PAGE, discount.PAGE, solve.PAGE, what_if.PAGE, examples.PAGE)
CHOICES: tuple[channel.Choice, ...] = (
    *choices.CHOICES,
    sections.set_axis,
    sections.fix_variables,
    *policy_choice.CHOICES,
    *policy_editor.CHOICES,
    *presenting.CHOICES,
    *(choice for page in PAGES for choice in page.choices),
)
FILE = os.environ.get("MDP_FILE")  # the model that each visit starts with; `mdpcore FILE` sets it


@turns.in_turn()
def main() -> None:
    st.set_page_config(page_title="MDP Explorer", page_icon=assets.ICON, layout="wide")
    page = navigation.choose(PAGES)
    waiting.reserve_place()
    keeping.arrive(Path(FILE) if FILE else None)
    channel.receive(CHOICES, presenting.Clicker(navigation.stages()).moves)
    keeping.apply_changes()
    channel.follow_moves()
    channel.keep_open()
    messages.show()
    importing.ask_about_file()
    try:
        presenting.show(page.url_path)
        bar.show(page.url_path)
        project = session.project()
        if policy_editor.edited(project) and project.views.policies.open_on == navigation.path():
            policy_editor.show(project)
        else:
            page.run()
    except Exception as error:
        if not explain(error):
            raise
    keeping.finish()


def explain(error: Exception) -> bool:
    """Say why there is no result. False for a fault of the app itself."""
    if isinstance(error, ModelError):
        problems.show(error)
    elif isinstance(error, waiting.Stopped):
        waiting.show_stopped()
    return isinstance(error, ModelError | waiting.Stopped)


def apologise(error: Exception) -> bool:
    """Streamlit has written the traceback to the log. Dialogs' errors come here too."""
    if explain(error):
        return True
    if st.get_option("client.showErrorDetails") == "full":
        return False
    apology = "Something went wrong on this page. Your model is unharmed: undo, or try another page."
    st.html(f'<p class="mdp-fault" role="alert" data-testid="stException">{apology}</p>')
    return True


# With a plain script, a first request for a page in pages/ would skip this file.
app = st.App(
    main,
    lifespan=startup.lifespan,
    middleware=[Middleware(assets.serve_scripts), Middleware(assets.add_styles)],
    on_script_error=apologise,
)
