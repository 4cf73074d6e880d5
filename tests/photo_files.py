"""Photo files as devices and programs write them, generated for the tests of core.photos."""

import struct
from io import BytesIO

import numpy as np
import tifffile
from PIL import Image
from PIL.ExifTags import IFD, Base

from core.photos import xmp
from core.photos.load import load_photo
from core.photos.pairing import pair
from core.photos.walk import list_folder

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
UPRIGHT = [RED, GREEN, BLUE, WHITE]


def quarters(size=(96, 64)):
    """Four colours, so that any turn or mirroring shows."""
    cells = np.array(UPRIGHT, np.uint8).reshape(2, 2, 3)
    return Image.fromarray(cells).resize(size, Image.Resampling.NEAREST)


def corners(image):
    """The nearest pure colour in each quarter, in reading order."""
    points = [(image.width * x // 4, image.height * y // 4) for y in (1, 3) for x in (1, 3)]
    return [tuple(255 * (level > 127) for level in image.getpixel(point)) for point in points]


def exif_block(main=None, details=None, gps=None):
    exif = Image.Exif()
    exif.update(main or {})
    for pointer, table in ((IFD.Exif, details), (IFD.GPSInfo, gps)):
        if table:
            exif[pointer] = table
    return exif.tobytes()


def shot_at(clock, offset=None):
    return exif_block(
        details={Base.DateTimeOriginal: clock}
        | ({Base.OffsetTimeOriginal: offset} if offset else {})
    )


def encoded(image, kind="JPEG", **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def packet(attributes="", elements=""):
    prefixes = {
        "xmp": xmp.XMP, "dc": xmp.DC, "exif": xmp.EXIF, "xmpDM": xmp.XMP_DM,
        "digiKam": xmp.DIGIKAM, "photoshop": xmp.PHOTOSHOP, "lr": xmp.LIGHTROOM,
    }  # fmt: skip
    names = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in prefixes.items())
    return (
        f'<x:xmpmeta xmlns:x="{xmp.X}"><rdf:RDF xmlns:rdf="{xmp.RDF}">\n'
        f"<rdf:Description {names} {attributes}>{elements}</rdf:Description>\n"
        "</rdf:RDF></x:xmpmeta>"
    ).encode()


def bag(name, *words):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{w}</rdf:li>' for w in words)}</rdf:Bag></{name}>"


def box(kind, content):
    return struct.pack(">I4s", len(content) + 8, kind) + content


def dng(picture, preview=None, orientation=1, packet=b""):
    """A DNG whose sensor saw `picture` through a Bayer filter."""
    rgb = np.asarray(picture).astype(np.uint16) * 257
    sensor = rgb[..., 1].copy()
    sensor[::2, ::2], sensor[1::2, 1::2] = rgb[::2, ::2, 0], rgb[1::2, 1::2, 2]
    xyz_to_srgb = (3240, -1537, -499, -969, 1876, 42, 56, -204, 1057)
    general = [
        (Base.Make, "s", 0, "Maker"),
        (Base.Model, "s", 0, "One"),
        (Base.Orientation, "H", 1, orientation),
        (Base.DNGVersion, "B", 4, (1, 4, 0, 0)),
        (Base.ColorMatrix1, "2i", 9, [n for value in xyz_to_srgb for n in (value, 1000)]),
        (Base.AsShotNeutral, "2I", 3, (1, 1) * 3),
        *([(Base.XMLPacket, "B", len(packet), packet)] if packet else []),
    ]
    bayer = [(Base.CFARepeatPatternDim, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    file = BytesIO()
    with tifffile.TiffWriter(file) as writer:
        if preview:
            jpeg = encoded(preview)
            room = np.frombuffer(jpeg.ljust(preview.width * preview.height * 3), np.uint8)
            writer.write(
                room.reshape(preview.height, preview.width, 3),
                subfiletype=1,
                subifds=1,
                extratags=general,
            )
        writer.write(sensor, photometric="cfa", extratags=bayer if preview else general + bayer)
    if preview:  # tifffile cannot write JPEG itself
        file.seek(0)
        tags = tifffile.TiffFile(file).pages[0].tags
        tags["Compression"].overwrite(7)
        tags["PhotometricInterpretation"].overwrite(6)
        tags["StripByteCounts"].overwrite(len(jpeg))
    return file.getvalue()


def load(folder, files):
    """Write these names and contents, and load the folder's first photo as a scan would."""
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return load_photo(pair(list_folder(str(folder)))[0][0])
