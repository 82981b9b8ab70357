"""The yardstick: a plain `st.plotly_chart` page with the app's settings of Streamlit.

It does less than any page of the app: one chart of curves that are computed once, and a line at γ.
"""

import gc
import subprocess

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import mdpcore

GAMMAS = np.linspace(0, 0.99, 100)


def start(port: int) -> subprocess.Popen[bytes]:
    """Run this page on loopback, from the app's folder and so with all its settings."""
    from tests.browser.harness import start_app

    return start_app(port, "--logger.hideWelcomeMessage=true", script=__file__)


@st.cache_resource
def curves(example: str) -> dict[str, np.ndarray]:
    project = mdpcore.examples.project(example)
    gc.freeze()  # as the app does, so that no collection goes through the libraries' objects
    return {
        name: mdpcore.reward_curve(project.mdp, project.policy(name), GAMMAS) for name in project.policies
    }


if __name__ == "__main__":
    gamma = st.number_input("γ, typed", 0.0, 1.0, 0.9, format="%.3f", key="gamma")
    shown = curves(st.query_params.get("example", "hungry-thirsty"))
    figure = go.Figure([go.Scatter(x=GAMMAS, y=rewards, name=name) for name, rewards in shown.items()])
    figure.update_layout(
        shapes=[{"type": "line", "x0": gamma, "x1": gamma, "y0": 0, "y1": 1, "yref": "paper"}]
    )
    st.plotly_chart(figure)
