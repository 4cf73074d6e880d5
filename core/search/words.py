"""Finding a query's words in keywords, captions, names and places."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

import resources
from core.curation.arrays import Flags, Record
from core.store.table import Rows
from core.vision.records import Floats

_MOST_WORDS = 16
_MOST_CHARACTERS = 2000
_SHORTEST_PREFIX = 3

_END = "\n"
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0eff])"  # from Hindi to Lao, vowel signs are not \w
_WORD = re.compile(rf"{_LETTER}+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_CAMEL_HUMP = re.compile("[A-Z](?<=[a-z].)(?=[a-z])")
# Thai, Lao, kana, Chinese and Hangul, where words run together.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def fold(text: str) -> str:
    """Without case or accents, however they were encoded."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


@cache
def _stop_words() -> frozenset[str]:
    lines = (resources.FOLDER / "stop_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(fold(" ".join(line for line in lines if not line.startswith("#"))).split())


def words_of(text: str) -> list[str]:
    """The distinct words that carry meaning, or all of them if none does."""
    words = list(dict.fromkeys(_WORD.findall(fold(text[:_MOST_CHARACTERS]))))
    return [word for word in words if word not in _stop_words()] or words


def _pattern(word: str, *, prefix: bool) -> re.Pattern[str]:
    # Each pattern starts with the word itself, which lets the search skip ahead to it.
    if _UNSPACED.search(word):
        return re.compile(word)
    if word.isdigit():
        return re.compile(rf"{word}(?<!\d{word})" + ("" if prefix else r"(?!\d)"))
    if prefix:
        return re.compile(rf"{word}(?<!{_LETTER}{word})")
    if len(word) < 3:
        return re.compile(rf"{word}(?<!{_LETTER}{word})(?!{_LETTER})")
    stem = word[:-1] if len(word) > 3 and word.endswith("s") and word[-2] != "s" else word
    return re.compile(rf"{stem}(?<!{_LETTER}{stem})s?(?!{_LETTER})")


@dataclass(frozen=True, eq=False)
class Texts(Record):
    """Texts that belong to rows, all held as one string so that nothing needs indexing."""

    rows: Rows
    which: Rows  # for each of `rows`, the number of its text
    lines: NDArray[np.uint8]  # folded, in UTF-8
    ends: Rows  # of the lines, in characters
    owners: Rows  # for each line, the number of its text

    @classmethod
    def of(cls, rows: Sequence[int] | Rows, texts: Sequence[str]) -> Self:
        numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        which = np.fromiter(map(numbers.__getitem__, texts), np.intp, len(texts))
        lines = [text.replace(_END, " ") + _END for text in numbers]
        # "McDonald" must be found both whole and by its halves, so such a text goes in twice.
        humped = [number for number, line in enumerate(lines) if _CAMEL_HUMP.search(line)]
        lines += [_CAMEL_HUMP.sub(r" \g<0>", lines[number]) for number in humped]
        text = fold("".join(lines))
        characters = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
        return cls(
            np.asarray(rows, np.intp),
            which,
            np.frombuffer(text.encode(errors="replace"), np.uint8),
            np.flatnonzero(characters == ord(_END)),
            np.concatenate([np.arange(len(numbers)), np.array(humped, np.intp)]),
        )

    @cached_property
    def _text(self) -> str:
        return self.lines.tobytes().decode()

    def flag(self, pattern: re.Pattern[str], flags: Flags) -> None:
        """Set the flag of each row that has the pattern."""
        if starts := [found.start() for found in pattern.finditer(self._text)]:
            hit = np.zeros(len(self.owners), bool)
            hit[self.owners[np.searchsorted(self.ends, starts)]] = True
            flags[self.rows[hit[self.which]]] = True


@dataclass(frozen=True, eq=False)
class WordMatches:
    complete: Flags  # has every word
    partial: Floats  # the share of the words that it has, with common words counting little


def match_words(
    text: str, fields: Sequence[Texts], count: int, *, unfinished: bool = False
) -> WordMatches:
    """With `unfinished`, the last word may be only the start of one."""
    words = words_of(text)
    complete = np.full(count, 0 < len(words) <= _MOST_WORDS)
    partial = np.zeros(count, np.float32)
    for word in words[:_MOST_WORDS]:
        prefix = unfinished and word == words[-1] and len(word) >= _SHORTEST_PREFIX
        pattern, has = _pattern(word, prefix=prefix), np.zeros(count, bool)
        for texts in fields:
            texts.flag(pattern, has)
        complete &= has
        # In a sentence, "2" or "s" is no reference to a file called "IMG (2)" or "Sam's".
        telling = len(word) >= (4 if word.isdigit() else 3) or _UNSPACED.search(word)
        if telling and (holders := np.count_nonzero(has)):
            rarity = min(1, math.log(count / holders) / math.log(4))
            partial[has] += rarity / len(words)
    return WordMatches(complete, partial)
