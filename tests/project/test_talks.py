"""Making slides, and showing them."""

from dataclasses import replace

import pytest

from mdpcore import ModelError, examples, formats
from mdpcore.figures.stage import Frames
from mdpcore.project.edits import policies, talks
from mdpcore.project.slides import MOST_SLIDES


@pytest.fixture
def talk():
    """Two slides, and then a screen that is neither."""
    project = examples.project("forest").with_view("paths", policy="=Conserve")
    project = talks.add_slide(project, "paths")
    project = talks.add_slide(replace(project, gamma=0.5, horizon=3).with_parameters(fire="0.8"), "solve")
    return replace(project, gamma=0.1, seed=4).with_parameters(fire="0.3").with_view("paths", policy=None)


def screen(project):
    fire = project.draft.parameters["fire"].value
    return project.gamma, project.horizon, project.seed, fire, project.views.paths.policy


def test_slides_replace_the_tour_and_travel_in_files_and_links(talk):
    for copy in (
        formats.parse_project(formats.project_text(talk)),
        formats.from_token(formats.to_token(talk)),
    ):
        assert [slide.page for slide in copy.slides] == ["paths", "solve"]
        assert screen(talks.show_slide(copy, 0)) == (0.9, None, 0, "0.1", "=Conserve")
        assert screen(talks.show_slide(copy, 1)) == (0.5, 3, 0, "0.8", "=Conserve")


def test_the_slide_in_sight_is_followed_through_edits(talk):
    talk = talks.word_slide(talks.show_slide(talk, 1), "", 1, "Dry")
    talk = talks.update_slide(replace(talks.move_slide(talk, "", 1, 0), gamma=0.2), "learn", 0)
    slide = talks.followed(talk)
    assert (slide.page, slide.text, slide.gamma) == ("learn", "Dry", 0.2)
    assert talks.followed(talks.remove_slide(talk, "", 1)) == slide
    assert talks.followed(talks.remove_slide(talk, "", 0)) is None


def test_slides_follow_new_names_and_outlast_a_parameter(talk):
    renamed = talks.with_policy_renamed(policies.rename_parameter(talk, "fire", "risk"), "Conserve", "Wait")
    shown = talks.show_slide(renamed, 1)
    assert (shown.draft.parameters["risk"].value, shown.views.paths.policy) == ("0.8", "=Wait")
    assert talks.show_slide(policies.remove_parameter(talk, "fire"), 1).gamma == 0.5


def test_bad_slides_are_named(talk):
    with pytest.raises(ModelError, match='"slides", entry 2'):
        formats.parse_project(formats.project_text(talk).replace('"gamma": 0.5', '"gamma": 5'))
    with pytest.raises(ModelError, match="no slide 3"):
        talks.show_slide(talk, 2)
    with pytest.raises(ModelError, match=f"up to {MOST_SLIDES}"):
        talks.add_slide(replace(talk, slides=talk.slides[:1] * MOST_SLIDES), "model")


def test_a_clicker_strides_through_a_long_story_and_passes_over_a_dial():
    assert Frames(4, 1, story="a").stops() == [1, 2, 3]
    assert Frames(105, story="a").stops() == [0, 1, 2, 3, 4, 24, 44, 64, 84, 104]
    assert not Frames(100, dial="γ").stops()


def test_a_slide_that_is_older_than_a_parameter_is_not_turned_by_a_later_one(talk):
    talk = replace(talk, slides=(replace(talk.slides[0], parameters={}), talk.slides[1]))
    for at, fire in ((0, "0.3"), (1, "0.8"), (0, "0.3")):
        talk = talks.show_slide(talk, at)
        assert talk.draft.parameters["fire"].value == fire
