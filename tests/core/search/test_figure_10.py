"""The paper's Figure 10 on public photos: one query, two people, two different and right pages."""

import csv
import shutil
from pathlib import Path

KINDS = ("dog", "zebra", "train", "flowers", "tower")


def test_one_query_two_profiles(cli, shared_data, tmp_path):
    source = shared_data / "search" / "interests"
    with (source / "labels.csv").open(encoding="utf-8") as file:
        kind_of = {row["photo"]: row["categories"] for row in csv.DictReader(file)}
    history, searched = tmp_path / "Earlier", tmp_path / "Later"
    for folder, part in ((history, slice(0, 5)), (searched, slice(5, 13))):
        folder.mkdir()
        for kind in KINDS:
            for name in [name for name in kind_of if kind_of[name] == kind][part]:
                shutil.copy(source / "photos" / name, folder)
    cli("scan", history, searched)

    def first_page(profile, text):
        found = cli("--profile", profile, "search", text, "--in", searched, "--limit", 5, "--json")
        return {kind_of[Path(each["path"]).name] for each in found.json}

    for pet in ("dog", "zebra"):
        liked = [path for path in history.iterdir() if kind_of[path.name] in (pet, "flowers")]
        assert cli("--profile", pet, "confirm", history, "--only", *liked).code == 0
        assert first_page(pet, "animal") == {pet}
        assert first_page(pet, "train") == {"train"}
