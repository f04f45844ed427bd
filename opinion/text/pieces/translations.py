"""Google's maps and stores export a translated review twice in one text. It is to count once."""

import re

SIGN = "Google"  # every language's marker has it, so other texts need no closer look
_TRANSLATED = re.compile(
    r"\((?:Translated by|Traduit par|Traducido por|Übersetzt von|Traduzido pelo|Tradução do"
    r"|Traduzione di|Tradotto da|Vertaald door|Przetłumaczone przez|Översatt av|Переведено"
    r"|Diterjemahkan oleh) Google\)"
)
_ORIGINAL = re.compile(
    r"\((?:Original|Originale|Origineel|Avis d.origine|Wersja oryginalna|Оригинал|Asli)\)"
)


def once(text: str) -> str:
    """The translation alone, with spaces for the rest, so that it stays where it was."""
    if not (marker := _TRANSLATED.search(text)):
        return text
    original = _ORIGINAL.search(text, marker.end())
    # The original either follows under a marker of its own, or comes first without one.
    start, end = (marker.start(), original.start()) if original else (0, len(text))
    return (text[:start].ljust(marker.end()) + text[marker.end() : end]).ljust(len(text))
