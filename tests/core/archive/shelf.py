"""A small scanned folder of keepers, and checks of an archive that use none of Keepsake's code."""

import csv
import json
import os
import shutil
import subprocess
from datetime import datetime

import bagit
import pytest
from PIL import ExifTags, Image

from tests.pictures import blotches, save

PHOTOS = 6
OLD_TIME_NS = 1_500_000_000_123_456_000
DARKTABLE = b"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/" x:xmptk="XMP Core 4.4.0-Exiv2">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <!-- a remark -->
  <rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
    xmlns:darktable="http://darktable.sf.net/" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmp:Rating="2" darktable:history_end="1">
   <darktable:history><rdf:Seq>
    <rdf:li darktable:operation="exposure" darktable:params="00ff"/>
   </rdf:Seq></darktable:history>
   <dc:subject><rdf:Bag><rdf:li>harbour</rdf:li></rdf:Bag></dc:subject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
"""


def fill(folder):
    """Six photos: two with one name, one in two copies, and companions of each kind."""
    day = datetime(2023, 5, 6, 10)
    save(blotches(1), folder / "a/IMG_1.JPG", day)
    save(blotches(2), folder / "b/img_1.jpg", day.replace(hour=11))
    save(blotches(3), folder / "edited.jpg", day.replace(year=2024))
    save(blotches(4), folder / "undated.png")
    save(blotches(5), folder / "twice.jpg", day.replace(hour=12))
    shutil.copy(folder / "twice.jpg", folder / "b/twice again.jpg")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.Base.Artist] = "A private name"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2023:05:06 13:00:00"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "S", 2: (33, 52, 4), 3: "E", 4: (151, 12, 36)})
    blotches(6, (900, 600)).save(folder / "placed.jpg", exif=exif)
    (folder / "b/img_1.CR2").write_bytes(b"raw" * 1000)
    (folder / "b/img_1.mov").write_bytes(b"video" * 1000)
    (folder / "b/img_1.AAE").write_bytes(b"<plist/>")
    (folder / "edited.jpg.xmp").write_bytes(DARKTABLE)
    for path in folder.rglob("*.*"):
        os.utime(path, ns=(OLD_TIME_NS, OLD_TIME_NS))


class Shelf:
    def __init__(self, library, collection, folder, out):
        self.library, self.collection, self.folder, self.out = library, collection, folder, out
        self.archiver, self.curator = library.archiver, library.curator

    def id(self, name):
        return self.library.store.photos.files([str(self.folder / name)])[0].photo_id

    def export(self, out=None, *arguments, **keywords):
        selection = self.archiver.keepers_of([self.collection])
        return self.archiver.export(selection, out or self.out, *arguments, **keywords)

    def verify(self):
        return self.archiver.verify(self.out)


def counts(report):
    return report.copied, report.unchanged, len(report.failed)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def catalogue(archive):
    with (archive / "catalogue.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["file"].rpartition("/")[2]: row for row in csv.DictReader(file)}


def flip(path, position=None):
    """Decay leaves a file's size and time as they were."""
    status, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2 if position is None else position] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def assert_valid(archive):
    bagit.Bag(str(archive)).validate()
    if shutil.which("sha256sum"):
        manifests = ["manifest-sha256.txt", "tagmanifest-sha256.txt"]
        subprocess.run(
            ["sha256sum", "--quiet", "--strict", "-c", *manifests], cwd=archive, check=True
        )


def looks_complete(archive):
    return (archive / "bagit.txt").exists() and bagit.Bag(str(archive)).is_valid()


def exiftool(path):
    if not shutil.which("exiftool"):
        pytest.skip("needs exiftool")
    ran = subprocess.run(["exiftool", "-j", "-G1", "-n", path], capture_output=True, check=True)
    return json.loads(ran.stdout)[0]
