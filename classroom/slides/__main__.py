"""List the lessons' slides or, given a page such as docs/teaching.md, renumber its references.

A reference is a slide's number and title, as in: 2.1 “The U-curve”.
"""

import re
import sys
from pathlib import Path

import nbformat

from classroom import course_folder
from classroom.slides.cutting import Slide, cut

REFERENCE = re.compile(r"\b(\d+)\.\d+ “(.+?)”")


def course_slides() -> list[Slide]:
    lessons = course_folder.lessons()
    return [slide for path in lessons for slide in cut(nbformat.read(path, 4), int(path.name[:2]))]


def renumbered(page: str, slides: list[Slide]) -> str:
    """Each reference keeps its lesson and title. One that fits no slide raises `LookupError`."""
    numbers = {(slide.number.partition(".")[0], slide.title): slide.number for slide in slides}
    if lost := [found[0] for found in REFERENCE.finditer(page) if found.groups() not in numbers]:
        raise LookupError(f"These lessons have no slide of that title: {', '.join(lost)}")
    return REFERENCE.sub(lambda found: f"{numbers[found[1], found[2]]} “{found[2]}”", page)


if __name__ == "__main__":
    if not sys.argv[1:]:
        print(*(f"{slide.number} “{slide.title}”" for slide in course_slides()), sep="\n")
    for path in map(Path, sys.argv[1:]):
        try:
            path.write_text(renumbered(path.read_text("utf-8"), course_slides()), "utf-8")
        except LookupError as error:
            sys.exit(str(error))
