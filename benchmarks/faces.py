"""Face recall and precision on WIDER FACE, and closed-eye AUC, through the whole analyser."""

import csv
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageOps
from sklearn.metrics import roc_auc_score

from benchmarks.data import SHARED_DATA
from core.vision.analyser import Analyser
from core.vision.models import FACES_OFF_MESSAGE, Models

FACES = SHARED_DATA / "faces"
STORED_SIDE = 416  # the photos were stretched to a square, and their boxes with them
LEAST_OVERLAP = 0.5
PROMINENT = 0.05  # of the picture's height


def overlap(a: Sequence[float], b: Sequence[float]) -> float:
    """Intersection over union of two boxes, each (x, y, width, height)."""
    across, down = (max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1))
    return across * down / (a[2] * a[3] + b[2] * b[3] - across * down)


def report_detection(analyser: Analyser) -> None:
    photos = defaultdict(list)
    with (FACES / "boxes.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            photos[row["photo"]].append(row)
    found, easy, prominent, reported = [], [], [], 0
    for name, rows in photos.items():
        size = int(rows[0]["orig_width"]), int(rows[0]["orig_height"])
        faces = analyser.analyse(
            Image.open(FACES / "wider" / name).convert("RGB").resize(size)
        ).faces
        boxes = [[float(row[key]) / STORED_SIDE for key in "xywh"] for row in rows]
        unmatched = set(range(len(boxes)))
        for face in faces:
            overlaps = {index: overlap(face[:4], boxes[index]) for index in unmatched}
            if max(overlaps.values(), default=0) >= LEAST_OVERLAP:
                unmatched.remove(max(overlaps, key=overlaps.get))
        reported += len(faces)
        found += [index not in unmatched for index in range(len(boxes))]
        easy += [row["easy"] == "1" for row in rows]
        prominent += [box[3] >= PROMINENT for box in boxes]
    hits = np.array(found)
    print(f"| Precision | {hits.sum() / reported:.3f} | {reported} detections |")
    for label, among in {
        "faces marked easy": hits[easy],
        f"faces at least {PROMINENT:.0%} of the picture's height": hits[prominent],
        "all faces, crowds included": hits,
    }.items():
        print(f"| Recall, {label} | {among.mean():.3f} | {len(among)} faces |")


def report_eyes(analyser: Analyser) -> None:
    """On the odd-numbered files: the even ones served to choose the close-up's size."""
    scores, total = {"closed": [], "open": []}, 0
    for state, judged in scores.items():
        for path in sorted((FACES / f"eyes-{state}").glob("*.jpg"))[1::2]:
            # One size and one margin for both classes, which come from different sources.
            face = Image.open(path).convert("RGB").resize((100, 100))
            faces = analyser.analyse(ImageOps.expand(face, 150, "grey")).faces
            total += 1
            if faces and faces[0].eyes_closed is not None:
                judged.append(faces[0].eyes_closed)
    closed, opened = np.array(scores["closed"]), np.array(scores["open"])
    auc = roc_auc_score([1] * len(closed) + [0] * len(opened), [*closed, *opened])
    print(f"| Closed-eye AUC | {auc:.3f} | {len(closed) + len(opened)} judged of {total} faces |")
    print(f"| Closed eyes called closed | {np.mean(closed > 0.5):.3f} | {len(closed)} faces |")
    print(f"| Open eyes called closed | {np.mean(opened > 0.5):.3f} | {len(opened)} faces |")


def main() -> None:
    models = Models()
    models.prepare()
    if not models.has_faces:
        raise SystemExit(FACES_OFF_MESSAGE)
    analyser = Analyser(models)
    print("| Measure | Result | Out of |\n|---|---|---|")
    report_detection(analyser)
    report_eyes(analyser)


if __name__ == "__main__":
    main()
