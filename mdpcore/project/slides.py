"""A slide: a page, all that was set and chosen, and a line of text. The model itself is the Project's."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from mdpcore.learning.methods import check_method
from mdpcore.learning.settings import Settings
from mdpcore.planning.arguments import check_count, check_gamma, check_seed
from mdpcore.project.views import Views

MOST_SLIDES = 60

SlidePage = Literal["model", "learn", "paths", "discount", "solve", "what-if"]

SETTINGS = ("gamma", "horizon", "method", "settings", "seed")  # what a slide has in common with a Project


@dataclass(frozen=True)
class Slide:
    page: SlidePage
    text: str = ""
    gamma: float = 0.9
    horizon: int | None = None
    method: str = "reinforce"
    settings: Settings = Settings()
    seed: int = 0
    parameters: Mapping[str, str] = field(default_factory=dict)
    views: Views = Views()
    frame: int | None = None  # where its replay begins, however the model changes; -1 is the end
    tour: bool = False  # an example's, which gives way to the user's own slides
    then: str = ""  # the example whose tour goes on from here

    def __post_init__(self) -> None:
        check_gamma(self.gamma)
        check_count(self.horizon or 0, "horizon", 0, 2**31 - 1)
        check_method(self.method)
        check_seed(self.seed)

    @property
    def panel(self) -> str | None:
        """The one under More that it shows in place of the page's first screen."""
        return self.views.of(self.page).more
