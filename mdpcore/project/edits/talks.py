"""Making a talk of slides, and showing one. Slides are counted from 0."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mdpcore.errors import ModelError
from mdpcore.project.project import Project
from mdpcore.project.slides import MOST_SLIDES, SETTINGS, Slide, SlidePage


def followed(project: Project) -> Slide | None:
    """The slide that was shown last, until its line is closed."""
    at = project.views.slide
    return project.slides[at] if at is not None and 0 <= at < len(project.slides) else None


def is_tour(project: Project) -> bool:
    """Whether none of its slides is the user's own."""
    return all(slide.tour for slide in project.slides)


def lifted(project: Project, page: str) -> str | None:
    """The followed slide's panel, while that is open on the page and no policy's editor covers it."""
    slide, views = followed(project), project.views
    in_sight = slide and slide.page == page and views.policies.open_on != page
    return slide.panel if slide and in_sight and slide.panel == views.of(page).more else None


def following(project: Project, at: int | None) -> Project:
    return replace(project, views=replace(project.views, slide=at))


def show_slide(project: Project, at: int) -> Project:
    """With that slide's settings, parameter values and views. A parameter that is gone is passed over.

    Slides that are older than a parameter keep the value that it had before any slide turned it.
    """
    slide, now = _slide(project, at), {name: each.value for name, each in project.draft.parameters.items()}
    if turned := {name: value for name, value in slide.parameters.items() if now.get(name, value) != value}:
        kept = {name: now[name] for name in turned}
        slides = (s if s.tour else replace(s, parameters={**kept, **s.parameters}) for s in project.slides)
        project = replace(project.with_parameters(**turned), slides=tuple(slides))
    settings = {name: getattr(slide, name) for name in SETTINGS}
    return following(replace(project, views=slide.views, **settings), at)


def add_slide(project: Project, page: SlidePage, panel: bool = False) -> Project:
    """Of the first screen, or with `panel` of what is open below. The first replaces an example's tour."""
    kept = () if is_tour(project) else project.slides
    if len(kept) >= MOST_SLIDES:
        raise ModelError(f"A talk holds up to {MOST_SLIDES} slides. Remove one first.")
    return following(replace(project, slides=(*kept, _on_screen(project, page, "", panel))), None)


def update_slide(project: Project, page: SlidePage, at: int) -> Project:
    old = _slide(project, at)
    return _with_slide(project, at, _on_screen(project, page, old.text, bool(old.panel)))


def begin_on(project: Project, at: int, frame: int) -> Project:
    return _with_slide(project, at, replace(_slide(project, at), frame=frame))


def word_slide(project: Project, _: str, at: int, text: str) -> Project:
    return _with_slide(project, at, replace(_slide(project, at), text=text))


def move_slide(project: Project, _: str, at: int, to: int) -> Project:
    _slide(project, at)
    order = [other for other in range(len(project.slides)) if other != at]
    order.insert(max(to, 0), at)
    return _in_order(project, order)


def remove_slide(project: Project, _: str, at: int) -> Project:
    return _in_order(project, [other for other in range(len(project.slides)) if other != at])


def with_policy_renamed(project: Project, old: str, new: str) -> Project:
    """In the views, those of the slides too."""
    slides = tuple(
        replace(slide, views=slide.views.with_policy_renamed(old, new).changed("policies", names=None))
        for slide in project.slides
    )
    return replace(project, views=project.views.with_policy_renamed(old, new), slides=slides)


def with_states_renamed(project: Project, renamed: Mapping[str, str]) -> Project:
    """Likewise."""
    for old, new in renamed.items():
        slides = tuple(
            replace(each, views=each.views.with_state_renamed(old, new)) for each in project.slides
        )
        project = replace(project, views=project.views.with_state_renamed(old, new), slides=slides)
    return project


def with_parameter_renamed(project: Project, old: str, new: str) -> Project:
    """Likewise. What if stays on it."""
    slides = tuple(
        replace(
            slide,
            parameters={new if name == old else name: value for name, value in slide.parameters.items()},
            views=slide.views.with_parameter_renamed(old, new),
        )
        for slide in project.slides
    )
    return replace(project, views=project.views.with_parameter_renamed(old, new), slides=slides)


def _slide(project: Project, at: int) -> Slide:
    if not 0 <= at < len(project.slides):
        raise ModelError(f"There is no slide {at + 1}.")
    return project.slides[at]


def _on_screen(project: Project, page: SlidePage, text: str, panel: bool) -> Slide:
    views = project.views if panel or lifted(project, page) else project.views.changed(page, more=None)
    return Slide(
        page,
        text,
        parameters={name: parameter.value for name, parameter in project.draft.parameters.items()},
        views=replace(views, slide=None).changed("policies", open_on=None, names=None),
        **{name: getattr(project, name) for name in SETTINGS},
    )


def _with_slide(project: Project, at: int, slide: Slide) -> Project:
    return _own(project, [*project.slides[:at], slide, *project.slides[at + 1 :]])


def _in_order(project: Project, order: Sequence[int]) -> Project:
    at = project.views.slide
    stays = order.index(at) if at is not None and at in order else None
    return following(_own(project, [project.slides[other] for other in order]), stays)


def _own(project: Project, slides: Sequence[Slide]) -> Project:
    """A tour that is changed becomes the user's talk."""
    return replace(project, slides=tuple(replace(slide, tour=False, then="") for slide in slides))
