"""Markov decision processes: solve them, learn policies, and compare policies over the discount.

Only the model and its solvers are imported at once. The rest follows when it is first asked for.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from mdpcore.errors import ModelError
from mdpcore.model import policy
from mdpcore.model.mdp import MDP
from mdpcore.planning import (
    chain,
    evaluate,
    policy_evaluation,
    policy_iteration,
    relative_values,
    soft_optimum,
    solve,
    value_iteration,
)

if TYPE_CHECKING:
    from mdpcore import examples
    from mdpcore.discount import closed_form, crossings, policy_regions, reward_curve
    from mdpcore.formats import read, read_project, to_arrays, to_networkx
    from mdpcore.learning import Settings, experiment, learn
    from mdpcore.project import Project
    from mdpcore.sampling import path_search, sample_paths
    from mdpcore.whatif import horizon_curves, parameter_curves, parameter_regions, policy_map
else:

    def __getattr__(name: str) -> object:
        if name.isidentifier() and find_spec(f"mdpcore.{name}"):
            return import_module(f"mdpcore.{name}")
        if name in __all__:
            for layer in ("discount", "sampling", "learning", "project", "whatif", "formats"):
                if name in (module := import_module(f"mdpcore.{layer}")).__all__:
                    return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'mdpcore' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "MDP",
    "ModelError",
    "Project",
    "Settings",
    "chain",
    "closed_form",
    "crossings",
    "evaluate",
    "examples",
    "experiment",
    "horizon_curves",
    "learn",
    "parameter_curves",
    "parameter_regions",
    "path_search",
    "policy",
    "policy_evaluation",
    "policy_iteration",
    "policy_map",
    "policy_regions",
    "read",
    "read_project",
    "relative_values",
    "reward_curve",
    "sample_paths",
    "soft_optimum",
    "solve",
    "to_arrays",
    "to_networkx",
    "value_iteration",
]
