"""What was chosen on each page. It is saved and shared with the Project, and changes no result.

A view may name a state, a policy or a parameter that is gone. Its page then shows the default.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mdpcore.errors import ModelError, quoted
from mdpcore.learning.experiments import MOST_RUNS, USUAL_EPISODES
from mdpcore.learning.methods import check_method
from mdpcore.learning.settings import BUDGET, LIMITS, LONGEST_EPISODE, TEXTBOOK, Settings
from mdpcore.planning.arguments import check_count, check_gamma, check_number

MOST_PATHS = 20_000
MOST_MOVES = 5000
MOST_LINES = 8
MOST_VALUES = 25  # of the setting along an experiment's axis
MOST_EPISODES = 100_000_000  # in all the runs of all its lines
LONGEST_TEXT = 100_000  # of any one text in a project file

POLICY_FIELDS = ("policy", "other", "first_policy")  # these hold a competing policy as "=" and its name
# Where a state's name stands in the fields that hold one: what comes before it, and after.
_STATE_PLACES = {
    **dict.fromkeys(("state", "detail_state", "first", "last"), (r"\A", r"\Z")),
    **dict.fromkeys(("across", "up"), (r"\A", r"\n")),
    "start_values": (r"^ *", r" *="),
    "update_episodes": (r"(?:^|->|→) *", r" *(?:$|:|->|→)"),
}

Scale = Literal["discount", "horizon", "interest"]
Measure = Literal["returns", "moves", "errors", "worth", "taken"]
Summary = Literal["late", "overall", "last", "peak"]


@dataclass(frozen=True)
class View:
    state: str | None = None  # the one in focus
    tab: str | None = None
    more: str | None = None  # the panel that is open below
    frames: Mapping[str, int] = field(default_factory=dict)  # by story; see `figures.stage.Frames`


@dataclass(frozen=True)
class ModelView(View):
    search: str = ""
    table_page: int = 0
    reveal: int | str | None = None  # a row's id or a state, whose page of the table is shown instead
    as_graph: bool = False  # in place of the grid
    reference: bool = False  # of the script language, in place of the picture

    def __post_init__(self) -> None:
        check_count(self.table_page, "page of the table", 0, 2**31)


@dataclass(frozen=True)
class LearnView(View):
    experimenting: bool = False  # experiments, in place of one training run
    searching: bool = False  # path search, in place of the project's method
    temperature: float | None = None  # for the softmax of Q
    policy: str | None = None  # whose values a prediction method learns, in place of the uniform one
    across: str | None = None  # the landscape's axes: a state and an action, on a line each
    up: str | None = None  # blank for none
    update_snapshot: int = 0  # these four are for one update by hand
    update_step: float | None = None
    update_draws: int = 0
    update_episodes: str = ""  # typed ones, in place of a drawn one

    def __post_init__(self) -> None:
        if self.temperature is not None:
            check_number(self.temperature, "softmax temperature", 1e-12, 1e12)
        check_count(len(self.update_episodes), "length of the typed episodes", 0, LONGEST_TEXT)


@dataclass(frozen=True)
class Line:
    """One learner of an experiment."""

    method: str
    settings: Settings = TEXTBOOK

    def __post_init__(self) -> None:
        check_method(self.method)


@dataclass(frozen=True)
class ExperimentView(View):
    """Learn's other view: lines on one budget, and what is read off them."""

    lines: tuple[Line, ...] = ()
    chosen: int = 0  # the line that the controls change
    runs: int = 100
    episodes: int = USUAL_EPISODES
    step_limit: int = LONGEST_EPISODE
    gamma: float | None = None  # in place of the project's, until the user sets one
    measure: Measure = "returns"
    action: str | None = None  # what "taken" watches, in `state`
    summary: Summary = "late"  # how a curve becomes one figure
    mark: float | None = None  # with one, the figure is the first episode past it
    against: str | None = None  # a setting, in place of the episodes
    values: tuple[float, ...] = ()  # of that setting

    def __post_init__(self) -> None:
        check_count(len(self.lines), "number of lines", 0, MOST_LINES)
        check_count(self.chosen, "chosen line", 0, max(0, len(self.lines) - 1))
        check_count(self.runs, "number of runs", 1, MOST_RUNS)
        check_count(self.episodes, "number of episodes", *LIMITS["episodes"])
        check_count(self.step_limit, "step limit", *LIMITS["step_limit"])
        check_count(len(self.values), "number of values", 0, MOST_VALUES)
        if self.gamma is not None:
            check_gamma(self.gamma)
        if self.against is not None and (self.against not in LIMITS or self.against in BUDGET):
            raise ModelError(f"There is no setting {quoted(self.against)} to plot against.")
        total = self.runs * self.episodes * len(self.lines) * len(self.variants(TEXTBOOK))
        if total > MOST_EPISODES:
            raise ModelError(
                f"This experiment would play {total:,} episodes in all. The limit is {MOST_EPISODES:,}: "
                "take fewer runs, episodes, lines or values."
            )

    @property
    def swept(self) -> tuple[float, ...]:
        """The setting's values. Until some are typed: powers of two for a count, and else tenths."""
        if self.against is None:
            return ()
        low = LIMITS[self.against][0]
        usual = (0, 1, 2, 4, 8, 16, 32) if isinstance(low, int) else [tenths / 10 for tenths in range(11)]
        return tuple(sorted(set(self.values))) or tuple(value for value in usual if value >= low)

    def variants(self, settings: Settings) -> list[Settings]:
        """A line's settings on the common budget: as they are, or at each of the swept values."""
        settings = replace(settings, episodes=self.episodes, step_limit=self.step_limit)
        changes: list[dict[str, Any]] = [{str(self.against): value} for value in self.swept]
        return [replace(settings, **change) for change in changes] or [settings]


@dataclass(frozen=True)
class PathsView(View):
    policy: str | None = None
    other: str | None = None
    count: int = 1000
    step_limit: int | None = None
    route: int | None = None

    def __post_init__(self) -> None:
        check_count(self.count, "number of paths", 1, MOST_PATHS)
        if self.step_limit is not None:
            check_count(self.step_limit, "step limit", 1, MOST_MOVES)


@dataclass(frozen=True)
class DiscountView(View):
    axis: Scale | None = None
    low: float | None = None  # in the units of the axis
    high: float | None = None
    switches: bool = False  # whether a large model's are sought
    learned_at: float | None = None  # the learned curve's γ, once the project's has moved on
    learned_shown: bool | None = None
    learn_at_each: bool = False
    detail_state: str | None = None  # that of the formulas and the advantages

    def __post_init__(self) -> None:
        if self.learned_at is not None:
            check_gamma(self.learned_at)


@dataclass(frozen=True)
class SolveView(View):
    way: Literal["answer", "value-iteration", "policy-iteration"] = "answer"
    policy: str | None = None
    first_policy: str | None = None
    start_values: str = ""


@dataclass(frozen=True)
class WhatIfView(View):
    parameter: str | None = None
    map: bool = False
    switches: bool = False


@dataclass(frozen=True)
class MapView:
    """For every page: the two state variables of a script that maps run along, and the values of others."""

    up: str | None = None
    across: str | None = None
    fixed: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PoliciesView(View):
    """Shared by the pages: the numbers of the ready-made policies, and the policy that is being edited."""

    epsilon: float = 0.1
    temperature: float = 1
    trained: float | None = None  # episodes, or updates
    open_on: str | None = None  # the page that the editor covers
    names: tuple[str, ...] = ()  # the edited policy's, newest first, so that it stays open when one is undone
    action: str | None = None  # these three are the range of states to set
    first: str | None = None
    last: str | None = None

    def __post_init__(self) -> None:
        check_number(self.epsilon, "chance ε", 0, 1)
        check_number(self.temperature, "temperature", 1e-12, 1e12)
        check_number(self.trained or 0, "length of the training", 0, 1e12)


@dataclass(frozen=True)
class Views:
    interest: bool = False  # γ is typed and read as an interest rate
    train_in_full: bool = False  # a large model too
    slide: int | None = None  # the one whose line is in sight
    map: MapView = MapView()
    model: ModelView = ModelView()
    learn: LearnView = LearnView()
    experiment: ExperimentView = ExperimentView()
    paths: PathsView = PathsView()
    discount: DiscountView = DiscountView()
    solve: SolveView = SolveView()
    what_if: WhatIfView = WhatIfView()
    policies: PoliciesView = PoliciesView()

    def of(self, page: str) -> View:
        """`page` is a path in the address, such as "what-if"."""
        view: View = getattr(self, page.replace("-", "_"))
        return view

    def with_policy_renamed(self, old: str, new: str) -> "Views":
        views = self.changed("policies", names=(new, *self.policies.names))
        for page, view in vars(self).items():
            for name in POLICY_FIELDS:
                if getattr(view, name, None) == f"={old}":
                    views = views.changed(page, **{name: f"={new}"})
        return views

    def with_state_renamed(self, old: str, new: str) -> "Views":
        views = self
        for page, view in vars(self).items():
            for name, (before, after) in _STATE_PLACES.items():
                if isinstance(view, View) and (text := getattr(view, name, None)):
                    place = f"(?m)({before}){re.escape(old)}(?={after})"
                    views = views.changed(page, **{name: re.sub(place, lambda found: found[1] + new, text)})
        return views

    def with_parameter_renamed(self, old: str, new: str) -> "Views":
        return self.changed("what-if", parameter=new) if self.what_if.parameter == old else self

    def changed(self, page: str, /, **changes: Any) -> "Views":
        """With changes to that page's view. None stands for the default."""
        view = self.of(page)
        usual = vars(Views().of(page))
        given = {name: usual[name] if value is None else value for name, value in changes.items()}
        return replace(self, **{page.replace("-", "_"): replace(view, **given)})  # type: ignore[arg-type]
