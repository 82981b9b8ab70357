"""Each competing policy's expected reward as a typeset formula."""

import re

import numpy as np
import streamlit as st

from mdpcore import ModelError, closed_form, words
from mdpcore.discount.closed_forms import ClosedForm
from mdpcore.discount.horizons import payments
from mdpcore.figures.comparison.competing import Comparison
from mdpcore.figures.stage import Column, Rich, Span, Stage, text_panel
from mdpcore.model.policy import Policy
from mdpcore.planning.arguments import start_weights
from mdpcore.project.views import DiscountView
from pages.ui.controls import widgets
from pages.ui.server.compute import compute
from pages.ui.text import plain

LONGEST = 3000  # characters of LaTeX
TOO_LONG = "Too long to typeset here."
MOST_REGIONS = 8
MOST_TERMS = 6


def _form(policy: Policy, state: str | None) -> ClosedForm:
    form = closed_form(policy.mdp, policy, state)
    return -form if policy.mdp.costs else form


def _latex(policy: Policy, state: str | None, horizon: int | None) -> str:
    """With a horizon, a polynomial whose coefficients are each move's expected reward."""
    mdp = policy.mdp
    if horizon is None:
        return _form(policy, state).latex
    paid = words.sign(mdp.costs) * payments(policy, start_weights(mdp, state), horizon)
    powers = np.flatnonzero(paid).tolist()

    def term(power: int) -> str:
        size = re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", f"{paid[power]:+.6g}")
        return size + {0: "", 1: r"\,\gamma"}.get(power, rf"\,\gamma^{{{power}}}")

    terms = list(map(term, powers[:MOST_TERMS]))
    if powers[MOST_TERMS:]:
        terms[-1:] = [r"+\dots", term(powers[-1])]
    return " ".join(terms).removeprefix("+") or "0"


def _state(comparison: Comparison, view: DiscountView) -> str | None:
    return widgets.known(view.detail_state, comparison.project.mdp.index) or comparison.start


def _policies(comparison: Comparison) -> tuple[dict[str, Policy], int]:
    """Those that get a formula, by name, and how many of the band's regions are left out."""
    axis = comparison.track.axis
    policies = {
        competitor.name: competitor.policy for competitor in comparison.competitors if not competitor.learned
    }
    unnamed = [
        region for region, name in zip(comparison.regions, comparison.champions, strict=True) if not name
    ]
    horizon = comparison.project.horizon
    if horizon is not None:  # the optimum is then no one policy
        unnamed = []
    for region in unnamed[:MOST_REGIONS]:
        policies[f"The optimum from {axis.say(region.low)} to {axis.say(region.high)}"] = region.policy
    if comparison.best and horizon is None:
        policies[f"The optimum at {axis.say(comparison.track.current)}"] = comparison.best
    return policies, len(unnamed[MOST_REGIONS:])


def stage_of(comparison: Comparison, view: DiscountView) -> Stage:
    """For a slide: as plain text, since a talk's file cannot typeset. There must be no horizon."""
    state, lines = _state(comparison, view), list[Rich]()
    for name, policy in _policies(comparison)[0].items():
        try:
            text = str(compute(_form, policy, state))
        except ModelError as error:
            text = str(error)
        lines += [Span(name, bold=True), text if len(text) <= LONGEST else TOO_LONG, ""]
    noun = words.noun(comparison.project.mdp.costs)
    return Stage(f"Expected {noun} from {state or 'the start'}", [Column(1, [text_panel(lines, grow=1)])])


def show(comparison: Comparison, view: DiscountView) -> None:
    states, start = comparison.project.mdp.states, comparison.start or "The start"
    widgets.show(
        [widgets.state_choice("Formulas from", view, states, start, "detail_state")], "formulas-from"
    )
    state, horizon = _state(comparison, view), comparison.project.horizon
    policies, rest = _policies(comparison)
    for name, policy in policies.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"**{plain(name)}**", width=200)
            try:
                latex = compute(_latex, policy, state, horizon)
            except ModelError as error:
                st.caption(plain(str(error)))
                continue
            if len(latex) <= LONGEST:
                st.latex(latex)
            else:
                st.caption(TOO_LONG)
            st.code(latex, language="latex", width=320)
    if rest:
        st.caption(f"The band has {words.count(rest, 'more region')}. Pick one to add its policy here.")
