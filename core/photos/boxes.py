"""The nested boxes that HEIF, AVIF and CR3 files are made of, for what decoders do not report."""

from collections.abc import Iterator

_NOTHING = memoryview(b"")


def children(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each box's kind and content, up to the first that is damaged."""
    while len(data) >= 8:
        size, header = int.from_bytes(data[:4]) or len(data), 8
        if size == 1:
            size, header = int.from_bytes(data[8:16]), 16
        if size < header:
            return
        yield bytes(data[4:8]), data[header:size]
        data = data[size:]


def find(data: memoryview, kind: bytes) -> memoryview:
    """The content of the first such box; empty if there is none."""
    return next((content for found, content in children(data) if found == kind), _NOTHING)


def find_uuid(data: memoryview, uuid: bytes) -> memoryview:
    matches = (box[16:] for kind, box in children(data) if kind == b"uuid" and box[:16] == uuid)
    return next(matches, _NOTHING)


def brands(data: bytes) -> set[bytes]:
    """The formats that the file claims to follow; none unless it is made of boxes."""
    if data[4:8] != b"ftyp":
        return set()
    return {data[at : at + 4] for at in range(8, min(int.from_bytes(data[:4]), 256), 4)}


def primary_properties(data: bytes) -> list[tuple[bytes, memoryview]]:
    """The properties of the main picture, not those of its thumbnail, depth map or gain map."""
    meta = find(memoryview(data), b"meta")[4:]
    primary = int.from_bytes(find(meta, b"pitm")[4:8])
    section = find(meta, b"iprp")
    properties = dict(enumerate(children(find(section, b"ipco")), start=1))
    links = find(section, b"ipma")
    if len(links) < 8:
        return []
    id_size, index_size = 4 if links[0] else 2, 2 if links[3] & 1 else 1
    at = 8
    while at + id_size < len(links):
        start = at + id_size + 1
        end = start + links[at + id_size] * index_size
        if int.from_bytes(links[at : at + id_size]) == primary:
            indices = (
                # The top bit marks a property as essential.
                int.from_bytes(links[n : n + index_size]) % (1 << (8 * index_size - 1))
                for n in range(start, end, index_size)
            )
            return [properties[index] for index in indices if index in properties]
        at = end
    return []


def colour_codes(data: bytes) -> tuple[int, int] | None:
    """The main picture's primaries and transfer curve, as ITU-T H.273 numbers them."""
    for kind, content in primary_properties(data):
        if kind == b"colr" and bytes(content[:4]) == b"nclx":
            return int.from_bytes(content[4:6]), int.from_bytes(content[6:8])
    return None
