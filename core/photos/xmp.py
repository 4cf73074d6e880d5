"""Parsing XMP safely, and reading the fields that Keepsake uses."""

import codecs
import re
from collections import defaultdict

from lxml import etree

from core.errors import KeepsakeError
from core.photos import dates, values
from core.photos.limits import MAX_SIDECAR_BYTES, MB
from core.photos.records import Metadata

X = "adobe:ns:meta/"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
XML = "http://www.w3.org/XML/1998/namespace"
XMP = "http://ns.adobe.com/xap/1.0/"
XMP_DM = "http://ns.adobe.com/xmp/1.0/DynamicMedia/"
DC = "http://purl.org/dc/elements/1.1/"
EXIF = "http://ns.adobe.com/exif/1.0/"
EXIF_EX = "http://cipa.jp/exif/1.0/"
AUX = "http://ns.adobe.com/exif/1.0/aux/"
TIFF = "http://ns.adobe.com/tiff/1.0/"
PHOTOSHOP = "http://ns.adobe.com/photoshop/1.0/"
LIGHTROOM = "http://ns.adobe.com/lightroom/1.0/"
DIGIKAM = "http://www.digikam.org/ns/1.0/"
KEEPSAKE = "urn:keepsake:xmp:1"

_COORDINATE = re.compile(r"[-+]?\d+(?:\.\d+)?(?:/\d+)?")


class UnreadableXmpError(KeepsakeError):
    """The message says what is wrong with the XMP."""


def parse(data: bytes) -> etree._Element:
    """The root element. Its `getroottree()` holds the whole document, for writing it back.

    No entity is expanded and nothing is fetched. Raises `UnreadableXmpError` unless the data is
    well-formed, so that a damaged sidecar is never rewritten with parts missing.
    """
    if len(data) > MAX_SIDECAR_BYTES:
        raise UnreadableXmpError(f"The XMP is over the limit of {MAX_SIDECAR_BYTES // MB} MB.")
    if b"\0" not in data[:4]:  # padding is common; in UTF-16 the zero bytes are text
        data = data.removeprefix(codecs.BOM_UTF8).strip(b"\0 \t\r\n")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableXmpError(f"The XMP is damaged: {error.msg}.") from error
    if root.getroottree().docinfo.doctype:
        raise UnreadableXmpError("The XMP has a document type, which XMP does not allow.")
    return root


def read(data: bytes) -> Metadata:
    fields = _Properties(parse(data))
    moment = dates.parse(fields.one(EXIF, "DateTimeOriginal"))
    created = dates.parse(fields.one(PHOTOSHOP, "DateCreated"))
    if not moment or (created and created[0] == moment[0] and moment[1] is None):
        moment = created
    taken, utc_offset = moment or (None, None)
    position = values.position(_degrees(fields, "GPSLatitude"), _degrees(fields, "GPSLongitude"))
    lat, lon = position or (None, None)
    return Metadata(
        taken=taken,
        utc_offset=utc_offset,
        lat=lat,
        lon=lon,
        camera=values.camera(fields.one(TIFF, "Make"), fields.one(TIFF, "Model")),
        lens=fields.one(EXIF_EX, "LensModel") or fields.one(AUX, "Lens"),
        exposure_time=values.positive(fields.one(EXIF, "ExposureTime")),
        aperture=values.positive(fields.one(EXIF, "FNumber")),
        iso=values.iso(
            fields.one(EXIF, "ISOSpeedRatings") or fields.one(EXIF_EX, "PhotographicSensitivity")
        ),
        focal_length=values.positive(fields.one(EXIF, "FocalLength")),
        exposure_bias=values.number(fields.one(EXIF, "ExposureBiasValue")),
        rating=values.rating(fields.one(XMP, "Rating")),
        pick=_pick(fields),
        caption=values.caption(fields.one(DC, "description"))
        or values.caption(fields.one(DC, "title")),
        keywords=values.keywords(
            fields.all(DC, "subject")
            or [path.rpartition("|")[2] for path in fields.all(LIGHTROOM, "hierarchicalSubject")]
            or [path.rpartition("/")[2] for path in fields.all(DIGIKAM, "TagsList")]
        ),
    )


def read_creation(data: bytes) -> Metadata:
    """When the file was made, which for a scan or an edit is not when the photo was taken."""
    moment = dates.parse(_Properties(parse(data)).one(XMP, "CreateDate"))
    return Metadata(*moment) if moment else Metadata()


class _Properties:
    """The photo's own properties, whether written as attributes or elements.

    Those inside a structure are left out: they describe a face, a preset or a placed picture.
    """

    def __init__(self, root: etree._Element) -> None:
        self._found: dict[object, list[str | etree._Element]] = defaultdict(list)
        for rdf in root.iter(f"{{{RDF}}}RDF"):
            for description in rdf.iterchildren(etree.Element):
                for name, value in description.items():
                    self._found[name].append(value)
                for element in description:
                    self._found[element.tag].append(element)

    def all(self, namespace: str, name: str) -> list[str]:
        """Every value; of translations, the default one first."""
        texts: list[str | None] = []
        for found in self._found.get(f"{{{namespace}}}{name}", []):
            if isinstance(found, str):
                texts.append(found)
            else:
                items = list(found.iter(f"{{{RDF}}}li")) or [found]
                items.sort(key=lambda item: item.get(f"{{{XML}}}lang") != "x-default")
                texts += [item.text for item in items]
        return list(filter(None, map(values.text, texts)))

    def one(self, namespace: str, name: str) -> str | None:
        return next(iter(self.all(namespace, name)), None)


def _degrees(fields: _Properties, name: str) -> float | None:
    """XMP writes "52,27.58N"; Apple Photos writes decimal degrees and the hemisphere apart."""
    written = fields.one(EXIF, name) or ""
    hemisphere = written[-1] if written[-1:].isalpha() else fields.one(EXIF, f"{name}Ref")
    return values.degrees(_COORDINATE.findall(written), hemisphere)


def _pick(fields: _Properties) -> bool | None:
    # An archive flags its unreviewed suggestions for other programs. They are no one's choice.
    if fields.one(KEEPSAKE, "Choice") == "suggested" and fields.one(XMP_DM, "pick") == "1":
        return None
    for namespace, name, meanings in (
        (XMP_DM, "pick", {"1": True, "-1": False}),
        (XMP_DM, "good", {"true": True, "false": False}),
        (DIGIKAM, "PickLabel", {"3": True, "1": False}),
    ):
        written = (fields.one(namespace, name) or "").lower()
        if written in meanings:
            return meanings[written]
    return None
