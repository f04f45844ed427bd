"""Ratings inside a text, as Google's "Food: 1", which the tokeniser reads once they have a scale.

"Nights: 1" looks the same, so only what sites and people are known to rate is taken for a rating.
"""

import re
from statistics import mean

USUAL_TOP = 5  # of a scale
LONG_TOP = 10  # if any rating is above that
MIDDLE = 0.6  # of a scale, as 3 stars are of 5

_RATED = (
    "food|service|atmosphere|ambi[ae]nce|location|cleanliness|comfort|staff|facilities|amenities"
    "|value|money|quality|taste|drinks|breakfast|delivery|packaging|support|communication|design"
    "|durability|performance|sound|graphics|gameplay|story|controls|overall|rating|score|stars"
    "|cuisine|nourriture|emplacement|propreté|confort|qualité|accueil"
    "|comida|servicio|ambiente|ubicación|limpieza|calidad|serviço|atendimento|localização|limpeza"
    "|qualidade|cibo|servizio|atmosfera|posizione|pulizia|qualità"
    "|essen|atmosphäre|lage|sauberkeit|qualität|eten|sfeer|locatie|kwaliteit"
    "|jedzenie|obsługa|lokalizacja|czystość|jakość|mat|atmosfär|läge|kvalitet"
    "|еда|питание|кухня|обслуживание|сервис|атмосфера|расположение|чистота|качество"
    "|yiyecek|yemek|hizmet|atmosfer|konum|temizlik|makanan|layanan|pelayanan|suasana|lokasi"
    "|đồ ăn|dịch vụ|không khí|vị trí|الطعام|الخدمة|الأجواء|الموقع"
    "|口味|食物|餐点|服务|服務|环境|環境|氛围|位置|卫生|设施|质量|食事|料理|サービス|雰囲気|立地"
)
_RATED_OR_COUNTED = (
    "rooms?|chambres|habitaciones|zimmer|quartos|camere|kamers|pokoje|номера|房间|客室"
)
_NUMBER = r"(?:10|\d)(?:[.,][05])?"
_NEXT_LABEL = r"[^\W\d][^\d:：\n.,]{0,30}[:：] ?\d"
_RATING = re.compile(
    rf"(?i)(?<![a-z])(?P<label>(?:{_RATED}|(?P<countable>{_RATED_OR_COUNTED})) ?[:：])"
    rf"\s?(?P<number>{_NUMBER})"
    # After a comma or a full stop, the number may instead have opened a list.
    rf"(?=[.,;，；]? *(?:$|[\r\n|]|<br)|[ ,;，；/]*(?:{_RATED}) ?[:：]|[,;，；] ?{_NEXT_LABEL}"
    rf"|(?P<open>[.,;] | {_NEXT_LABEL}))"
)

PREFILTER = rf"[:：]\s?{_NUMBER}[.,;，；]? *(?:$|[\r\n|<]|[^\d:：\n.]{{1,31}}[:：] ?\d)"


def with_scale(text: str) -> str:
    """The text with "Food: 1" as "Food: 1/5".

    Ratings on the other side from the card's mean stay bare, since a score counts each side once.
    """
    ratings = list(_RATING.finditer(text)) if re.search(PREFILTER, text) else []
    if all(one["countable"] or one["open"] for one in ratings):
        return text
    values = [_value(one) for one in ratings]
    top = USUAL_TOP if max(values) <= USUAL_TOP else LONG_TOP
    lean = mean(values) - MIDDLE * top

    def scaled(rating: re.Match[str]) -> str:
        if lean * (_value(rating) - MIDDLE * top) <= 0:
            return rating[0]
        joined = re.match(r"[^\s.,;]|[.,;]\S", text[rating.end() : rating.end() + 2])
        return f"{rating['label']} {rating['number']}/{top}" + (" " if joined else "")

    return _RATING.sub(scaled, text)


def _value(rating: re.Match[str]) -> float:
    return float(rating["number"].replace(",", "."))
