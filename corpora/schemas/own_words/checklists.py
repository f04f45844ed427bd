"""Reviews written as a form to tick, as many on Steam are."""

import re
from statistics import median

LONGEST_CHOICE = 50  # characters, for the median one; longer texts are a list's points

# Each kind of box, empty and ticked. A form keeps to one kind.
_KINDS = (
    ("[☐□▢◻⬜🔲🔳]", "[☑☒✅✓✔🗹🗷■▣◼⬛]"),
    ("[○◯⚪]", "[●◉⚫🔘]"),
    (r"\[ ?\]", r"\[ ?[xX✓✔] ?\]"),
    (r"\( \)", r"\([xX✓✔]\)"),
)
_LINE_BREAK = re.compile(r"\r?\n|<br ?/?>")

PREFILTER = "|".join(empty for empty, _ in _KINDS)


def ticked(text: str) -> str:
    """Without the unticked choices, and without the ticks, since ✅ would count as praise.

    Boxes that are all alike, or that open whole sentences, are a list's bullets, and stay.
    """
    for empty, tick in _KINDS:
        unticked = re.findall(rf"{empty}((?:(?!{empty}|{tick}|<br).)*)", text)
        if unticked and re.search(tick, text) and median(map(len, unticked)) <= LONGEST_CHOICE:
            lines = _LINE_BREAK.split(text)
            return "\n".join(kept for line in lines for kept in _chosen(line, empty, tick))
    return text


def _chosen(line: str, empty: str, tick: str) -> list[str]:
    pieces = re.split(f"({empty}|{tick})[\ufe0e\ufe0f]?", line)
    boxes, labels = pieces[1::2], [label.strip(" \t-*") for label in pieces[::2]]
    if not boxes:
        return [line]
    # Each box stands before its label, unless one ends the line.
    heading = labels.pop(0 if labels[-1] else -1)
    chosen = (label for box, label in zip(boxes, labels, strict=True) if re.match(tick, box))
    return [one for one in (heading, *chosen) if one]
