"""Finding the right photos: caption recall, and what is shown when no limit is given."""

import csv
import os

import numpy as np

from benchmarks.data import SHARED_DATA, library_of
from benchmarks.search_data import MODELS, by_kind, library_with, photos_of
from core.library import Library
from core.search.records import Filters, Query

CAPTIONS = SHARED_DATA / "search" / "captions"
# The 30 categories in alphabetical order, model-translated.
TRANSLATIONS = {
    "de": "Gasse,Geweih,Baby,Luftballons,Strand,Bär,Vögel,Boote,Autos,Katze,Computer,Koralle,Hund,"
    "Fisch,Flaggen,Blumen,Pferde,Blatt,Flugzeug,Regenbogen,Felsen,Schild,Schnee,Tiger,Turm,Zug,"
    "Baum,Wale,Fenster,Zebra",
    "fr": "ruelle,bois de cerf,bébé,ballons,plage,ours,oiseaux,bateaux,voitures,chat,ordinateur,"
    "corail,chien,poisson,drapeaux,fleurs,chevaux,feuille,avion,arc-en-ciel,rochers,panneau,neige,"
    "tigre,tour,train,arbre,baleines,fenêtre,zèbre",
    "ja": "路地,鹿の角,赤ちゃん,風船,ビーチ,クマ,鳥,ボート,車,猫,パソコン,サンゴ,犬,魚,旗,花,馬,"
    "葉,飛行機,虹,岩,看板,雪,トラ,塔,電車,木,クジラ,窓,シマウマ",
}
# In no category, and not used for tuning.
ABSENT = (  # noqa: SIM905
    "hamburger,piano,camel,graduation,basketball,whiteboard,spaghetti,ambulance,chess,kangaroo,"
    "Klavier,Zahnarzt,Tennisplatz,fromage,parapluie,violon,ラーメン,相撲,passport,washing machine"
).split(",")
SMALL_LIBRARY, SMALL_LIBRARIES = 20, 10


def caption_recall() -> None:
    with (CAPTIONS / "captions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    print(
        "| Captions | Recall@1 | Own photo among the matches | Median matches |\n|---|---|---|---|"
    )
    with Library(library_of(CAPTIONS / "photos"), models=MODELS) as library:
        for language in ("en", "de", "fr"):
            first, shown, counts = [], [], []
            for row in rows:
                best = library.searcher.search(Query(row[language], limit=1))
                found = library.searcher.search(Query(row[language], collapse=False))
                names = [os.path.basename(path) for path in best.library.paths]
                first.append(names[best.rows[0]] == row["photo"])
                shown.append(names.index(row["photo"]) in found.rows)
                counts.append(len(found))
            print(
                f"| {language} | {np.mean(first):.3f} | {np.mean(shown):.3f} "
                f"| {np.median(counts):.0f} |"
            )


def one_word_matches() -> None:
    photos, random = photos_of("held-out"), np.random.default_rng(0)
    kinds = list(by_kind(photos))
    languages = {"en": kinds} | {name: text.split(",") for name, text in TRANSLATIONS.items()}
    small = [
        [photos[n] for n in random.choice(len(photos), SMALL_LIBRARY, replace=False)]
        for _ in range(SMALL_LIBRARIES)
    ]
    print(f"\n| Photos | {' | '.join(f'{n}: precision, recall' for n in languages)} ", end="")
    print("| Absent subjects that find nothing |\n" + "|---" * (2 + len(languages)) + "|")
    with library_with(photos, tags=False) as library:

        def found(text: str, scope: list) -> set[str]:
            query = Query(text, filters=Filters(tuple(p.path for p in scope)), collapse=False)
            results = library.searcher.search(query)
            return {results.library.paths[row] for row in results.rows}

        for scopes in (small, [photos]):
            cells = []
            for words in languages.values():
                right = shown = wanted = 0
                for scope in scopes:
                    for kind, word in zip(kinds, words, strict=True):
                        truth = {photo.path for photo in scope if kind in photo.kinds}
                        paths = found(word, scope) if truth else set()
                        right += len(paths & truth)
                        shown += len(paths)
                        wanted += len(truth)
                cells.append(f"{right / shown:.2f}, {right / wanted:.2f}")
            empty = np.mean([not found(word, scope) for scope in scopes for word in ABSENT])
            print(f"| {len(scopes[0])} | {' | '.join(cells)} | {empty:.0%} |")


def main() -> None:
    caption_recall()
    one_word_matches()


if __name__ == "__main__":
    main()
