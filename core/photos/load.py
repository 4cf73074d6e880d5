"""Everything that a scan takes from a photo's files, from one read and one decode."""

import hashlib

from core.photos.decode import decode, finish, plain_reasons
from core.photos.limits import photo_bytes
from core.photos.metadata import gather
from core.photos.records import LoadedPhoto, PhotoFiles

ANALYSIS_EDGE = 1024
# A JPEG shrinks by 2, 4 or 8 as it decodes, which saves time. This much latitude lets 8, 12 and
# 24 megapixels arrive at their final size that way.
_LEAST_EDGE = 750


def load_photo(files: PhotoFiles) -> LoadedPhoto:
    """The picture's long edge is 750 to `ANALYSIS_EDGE` pixels, or its own if that is less.

    Safe to call from any thread. Raises `UnreadablePhotoError` if the primary cannot be shown;
    a damaged tag or sidecar is only left out, and the sidecar is named in `unread_sidecars`.
    """
    path = files.primary.path
    with plain_reasons(), photo_bytes(path) as data:
        decoded = decode(data, path, _LEAST_EDGE)
        width, height = decoded.full_size[::-1] if decoded.orientation >= 5 else decoded.full_size
        metadata, unread = gather(files, decoded.tags)
        pixel_key = decoded.pixel_key()
        return LoadedPhoto(
            sha256=hashlib.sha256(data).hexdigest(),
            pixel_key=pixel_key,
            image=finish(decoded, ANALYSIS_EDGE, quick=True),
            width=width,
            height=height,
            metadata=metadata,
            unread_sidecars=unread,
        )
