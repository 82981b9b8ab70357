"""A script's own file. Its problems are the Draft's, so that a faulty one opens in the editor."""

import re

from mdpcore.formats.questions import Inquiry
from mdpcore.project.draft import Draft
from mdpcore.project.edits.scripts import with_script
from mdpcore.project.scripts.limits import MOST_CHARACTERS
from mdpcore.project.scripts.syntax import parse

_TELLING = re.compile(r"(?m)^[ \t]*\w+[ \t]*=[ \t]*(?:state|parameter|choose)[ \t]*\(")


def is_script(text: str) -> bool:
    return bool(_TELLING.search(text, 0, 5 * MOST_CHARACTERS))


def read_script(text: str, _: Inquiry) -> Draft:
    if len(text) > MOST_CHARACTERS:
        parse(text)  # which refuses it
    return with_script(Draft(), text)
