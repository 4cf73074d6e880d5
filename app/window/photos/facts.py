"""What a file says about its photo, in the words of the inspector."""

import os

from app.window.look.words import day, file_size
from core.photos.records import Metadata
from core.store.photos import PhotoFile

Fact = tuple[str, str]  # an icon's name, and the text


def facts_of(file: PhotoFile, copies: int, place: str | None) -> list[Fact]:
    about = file.metadata
    megapixels = file.width * file.height / 1e6
    size = f"{file.width:,} × {file.height:,} · {megapixels:.1f} MP · {file_size(file.source.size)}"
    position = None if about.lat is None else f"{about.lat:.4f}, {about.lon:.4f}"
    companions = ", ".join(os.path.basename(each.path) for each in file.companions)
    facts = (
        ("quotes", about.caption),
        (
            "calendar-blank",
            f"{day(about.taken)}, {about.taken:%H:%M}" if about.taken else "No date",
        ),
        ("map-pin", place or position),
        ("camera", "\n".join(filter(None, (about.camera, about.lens)))),
        ("aperture", _exposure(about)),
        ("image", size),
        ("paperclip", companions),
        ("copy", f"{copies} identical copies in the library" if copies > 1 else None),
    )
    return [(icon_name, text) for icon_name, text in facts if text]


def _exposure(about: Metadata) -> str:
    parts = (
        about.exposure_time and f"{_seconds(about.exposure_time)} s",
        about.aperture and f"f/{about.aperture:.3g}",
        about.iso and f"ISO {about.iso}",
        about.focal_length and f"{about.focal_length:.4g} mm",
        about.exposure_bias and f"{about.exposure_bias:+.1f} EV",
    )
    return " · ".join(
        part.replace(" ", "\N{NO-BREAK SPACE}") for part in parts if isinstance(part, str)
    )


def _seconds(time: float) -> str:
    return f"1/{round(1 / time)}" if time < 0.3 else f"{time:.3g}"
