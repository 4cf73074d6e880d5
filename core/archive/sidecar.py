"""Putting picks, ratings and keywords into XMP, leaving every other field as it is."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree

from core.archive.description import Choice, Description
from core.photos import xmp
from core.photos.kinds import is_raw

for _prefix, _uri in (
    *(("xmp", xmp.XMP), ("xmpDM", xmp.XMP_DM), ("digiKam", xmp.DIGIKAM)),
    *(("dc", xmp.DC), ("keepsake", xmp.KEEPSAKE)),
):
    etree.register_namespace(_prefix, _uri)

_RATING = f"{{{xmp.XMP}}}Rating"
_SUBJECT = f"{{{xmp.DC}}}subject"
_CHOICE = f"{{{xmp.KEEPSAKE}}}Choice"
_FLAGS = {
    f"{{{xmp.XMP_DM}}}pick": {True: "1", False: "-1"},
    f"{{{xmp.XMP_DM}}}good": {True: "True", False: "False"},
    f"{{{xmp.DIGIKAM}}}PickLabel": {True: "3", False: "1"},
}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EMPTY = f"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="{xmp.X}" x:xmptk="Keepsake">
 <rdf:RDF xmlns:rdf="{xmp.RDF}">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>""".encode()


def sidecar_path(picture: str) -> str:
    """IMG.xmp for a RAW file, as Lightroom wants; IMG.JPG.xmp for any other."""
    return (posixpath.splitext(picture)[0] if is_raw(picture) else picture) + ".xmp"


def merged(existing: bytes, description: Description) -> bytes:
    """The XMP with the user's marks in it; `existing` itself if it has them, or may be empty.

    Keywords are added and never taken away. Raises `UnreadableXmpError`.
    """
    is_new = not existing.strip()
    packet = _Packet(_EMPTY if is_new else existing)
    _put_rating(packet, description, is_new)
    _put_flags(packet, description.choice)
    if is_new or description.own_keywords:
        packet.add_keywords(description.keywords)
    return packet.to_bytes() if packet.changed or is_new else existing


def fresh_sidecar(about: Description) -> bytes:
    """Most photos have the same few marks, so each kind of sidecar is made once."""
    return _fresh(about.choice, about.stars, about.keywords, about.own_stars)


@lru_cache(1024)
def _fresh(choice: Choice, stars: int | None, keywords: tuple[str, ...], own_stars: bool) -> bytes:
    return merged(b"", Description("", choice, stars, keywords, own_stars))


def _put_flags(packet: "_Packet", choice: Choice) -> None:
    """Without a pick, only flags that are still as Keepsake wrote them are taken away."""
    earlier = packet.get(_CHOICE)
    for name, values in _FLAGS.items():
        if choice.pick is not None:
            packet.put(name, values[choice.pick])
        elif earlier and packet.get(name) == values[earlier != Choice.REJECTED]:
            packet.put(name, None)
    packet.put(_CHOICE, None if choice.pick is None else choice.value)


def _put_rating(packet: "_Packet", description: Description, is_new: bool) -> None:
    """Rating -1 is the only reject that darktable knows, but it must not cost anyone's stars."""
    written, stars, pick = packet.get(_RATING), description.stars, description.choice.pick
    if pick is False and not stars and (description.own_stars or written in (None, "0")):
        packet.put(_RATING, "-1")
    elif stars is not None and (description.own_stars or is_new):
        packet.put(_RATING, str(stars))
    elif written == "-1" and (pick or (pick is None and packet.get(_CHOICE) == Choice.REJECTED)):
        packet.put(_RATING, "0")


class _Packet:
    def __init__(self, content: bytes) -> None:
        self.changed = False
        self._declared = b"<?xml" in content[:16]
        self._root = xmp.parse(content)
        rdf = next(self._root.iter(f"{{{xmp.RDF}}}RDF"), None)
        if rdf is None:
            raise xmp.UnreadableXmpError("The file is not XMP.")
        self._descriptions = list(rdf.iterchildren(etree.Element)) or [
            etree.SubElement(rdf, f"{{{xmp.RDF}}}Description", {f"{{{xmp.RDF}}}about": ""})
        ]

    def get(self, name: str) -> str | None:
        found = (each.get(name) or each.findtext(name) for each in self._descriptions)
        return next((value.strip() for value in found if value), None)

    def put(self, name: str, value: str | None) -> None:
        """None takes the property away."""
        if self.get(name) == value:
            return
        self.changed = True
        for description in self._descriptions:
            description.attrib.pop(name, "")
            for element in description.findall(name):
                description.remove(element)
        if value is not None:
            self._descriptions[0].set(name, value)

    def add_keywords(self, keywords: Iterable[str]) -> None:
        lists = [subject for each in self._descriptions for subject in each.findall(_SUBJECT)]
        known = {item.text for each in lists for item in each.iter(f"{{{xmp.RDF}}}li")}
        words = dict.fromkeys(_NOT_IN_XML.sub("", keyword) for keyword in keywords)
        if not (new := [word for word in words if word and word not in known]):
            return
        self.changed = True
        subject = lists[0] if lists else etree.SubElement(self._descriptions[0], _SUBJECT)
        bag = subject.find("*")
        if bag is None:
            # Some programs write a lone keyword without a list around it.
            lone = (self.get(_SUBJECT) or "").strip()
            new = list(dict.fromkeys(filter(None, [lone, *new])))
            for description in self._descriptions:
                description.attrib.pop(_SUBJECT, "")
            subject.text = None
            bag = etree.SubElement(subject, f"{{{xmp.RDF}}}Bag")
        for word in new:
            etree.SubElement(bag, f"{{{xmp.RDF}}}li").text = word

    def to_bytes(self) -> bytes:
        tree = self._root.getroottree()
        return etree.tostring(tree, encoding="UTF-8", xml_declaration=self._declared) + b"\n"
