"""`import mdpcore` loads only what solving needs, and the other names follow when they are asked for."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import mdpcore


def printed_by(code):
    return subprocess.check_output([sys.executable, "-c", f"import sys, mdpcore\n{code}"], text=True).split()


def test_solving_imports_no_more_than_it_needs():
    code = 'mdpcore.solve(mdpcore.MDP([("a", "stay", "a", 1, 1)]), 0.5)\nprint(*sys.modules)'
    unneeded = {
        "mdpcore.discount",
        "mdpcore.figures",
        "mdpcore.learning",
        "networkx",
        "pydantic",
        "scipy.sparse",
    }
    assert not unneeded.intersection(printed_by(code))


def test_a_bare_import_leads_to_every_name_and_to_the_packages():
    code = """
print(set(mdpcore.__all__) <= set(dir(mdpcore)), mdpcore.learning.METHODS[0])
print(mdpcore.examples.project("forest")._repr_html_()[:7])"""
    assert printed_by(code) == ["True", "reinforce", "<iframe"]


def test_each_name_is_what_type_checkers_take_it_for():
    tree = ast.parse(Path(mdpcore.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    homes = {alias.name: node.module for node in imports for alias in node.names}
    for name in mdpcore.__all__:
        assert getattr(mdpcore, name) is getattr(import_module(homes[name]), name)


@pytest.mark.parametrize("name", ["nothing", "Region", "no.such", ""])
def test_other_names_are_missing_in_the_usual_way(name):
    assert not hasattr(mdpcore, name)
