"""Self-contained HTML pages. They are built as trees, so that users' text can only ever be text."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from gesture_spotting.atomic import replacing

type Content = Element | str


def tag(name: str, /, *children: Content, **attributes: object) -> Element:
    """An element. In attribute names `_` stands for `-`, and a trailing one is dropped, as in `class_`."""
    element = Element(name, {key.rstrip("_").replace("_", "-"): _text(value) for key, value in attributes.items()})
    for child in children:
        if not isinstance(child, str):
            element.append(child)
        elif len(element):
            element[-1].tail = (element[-1].tail or "") + child
        else:
            element.text = (element.text or "") + child
    return element


def section(title: str, explanation: str, *content: Content) -> Element:
    return tag("section", tag("h2", title), tag("p", explanation), *content)


def table(header: Sequence[Content], rows: Iterable[Sequence[Content]]) -> Element:
    """Each row is headed by its first cell. A cell may be given as a finished `td`."""

    def cell(content: Content) -> Element:
        return content if isinstance(content, Element) and content.tag == "td" else tag("td", content)

    head = tag("thead", tag("tr", *(tag("th", title, scope="col") for title in header)))
    body = (tag("tr", tag("th", first, scope="row"), *map(cell, others)) for first, *others in rows)
    return tag("div", tag("table", head, tag("tbody", *body)), class_="scroll")


def gallery(figures: Iterable[tuple[Element, Content]], *, small: bool = False) -> Element:
    """Pictures side by side, each with its caption."""
    cards = (tag("figure", picture, tag("figcaption", caption)) for picture, caption in figures)
    return tag("div", *cards, class_="gallery small" if small else "gallery")


def write_page(path: Path, title: str, *content: Content) -> None:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content="default-src 'none'; style-src 'unsafe-inline'"),
        tag("title", title),
        tag("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    page = tag("html", head, tag("body", tag("h1", title), *content), lang="en")
    with replacing(path) as draft:
        draft.write_text(f"<!DOCTYPE html>\n{tostring(page, 'unicode', method='html')}\n", "utf-8", "replace")


def _text(value: object) -> str:
    return f"{value:.1f}" if isinstance(value, float) else str(value)
