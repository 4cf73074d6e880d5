"""The pages that explain an archive to a person: its gallery and its README."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

import resources
from core.archive import layout
from core.archive.ledger import Entry, Ledger, Role

# A browser stays quick with this many pictures on a page.
PAGE_PHOTOS = 1500


@dataclass(frozen=True, slots=True)
class _Event:
    anchor: str
    title: str
    year: str
    collection: str
    place: str
    entries: list[Entry]


def pages(ledger: Ledger) -> dict[str, bytes]:
    """By path. They need no network, and work without scripts."""
    split: list[list[_Event]] = [[]]
    room = PAGE_PHOTOS
    for event in _events(ledger):
        if len(event.entries) > room:
            split.append([])
            room = PAGE_PHOTOS
        split[-1].append(event)
        room -= len(event.entries)
    paths = [layout.FRONT_PAGE] + [f"{layout.GALLERY}/{n + 1}.html" for n in range(1, len(split))]
    years: dict[str, str] = {}
    for path, events in zip(paths, split, strict=True):
        for event in events:
            years.setdefault(event.year, f"{path}#{event.anchor}")
    collections = list(dict.fromkeys(event.collection for events in split for event in events))
    return {
        path: _render(
            "gallery.html",
            ledger,
            root="../" if number else "",
            title=", ".join(collections) if 0 < len(collections) <= 3 else "Photo archive",
            collections=collections,
            years=years,
            paths=paths,
            number=number,
            events=events,
        )
        for number, (path, events) in enumerate(zip(paths, split, strict=True))
    }


def readme(ledger: Ledger) -> bytes:
    return _render("README.txt", ledger)


def _events(ledger: Ledger) -> Iterator[_Event]:
    """In order of time, the undated last. One too long for a page comes in parts."""
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in ledger.entries.values():
        groups[entry.description.event or "~", entry.description.collection].append(entry)
    for number, ((_, collection), entries) in enumerate(sorted(groups.items()), start=1):
        entries.sort(key=lambda entry: (entry.description.taken or "", entry.original.path))
        days = [
            date.fromisoformat(e.description.taken[:10]) for e in entries if e.description.taken
        ]
        places = Counter(entry.place for entry in entries if entry.place)
        for start in range(0, len(entries), PAGE_PHOTOS):
            yield _Event(
                anchor=f"event-{number}",
                title=_span(days[0], days[-1]) if days else "Undated",
                year=str(days[0].year) if days else "Undated",
                collection=collection,
                place=places.most_common(1)[0][0] if places else "",
                entries=entries[start : start + PAGE_PHOTOS],
            )


def _day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def _span(first: date, last: date) -> str:
    if first == last:
        return f"{first:%A} {_day(first)}"
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{_day(last)}"
    return f"{_day(first)} – {_day(last)}"


def _moment(iso: str) -> str:
    moment = datetime.fromisoformat(iso)
    return f"{_day(moment)}, {moment:%H:%M}"


def _render(template: str, ledger: Ledger, **values: object) -> bytes:
    text = (
        _templates()
        .get_template(template)
        .render(
            photos=len(ledger.entries),
            updated=_day(date.fromisoformat(ledger.updated)),
            left_out=ledger.left_out(),
            **values,
        )
    )
    return text.encode(errors="replace")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(resources.FOLDER / "archive"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(layout=layout, Role=Role)
    templates.filters.update(url=quote, name=posixpath.basename, moment=_moment)
    return templates
