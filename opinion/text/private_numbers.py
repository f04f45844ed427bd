"""Where a text gives the number of a card, an account or a phone.

Check digits settle cards and IBANs. Nearly any nine digits are a phone number somewhere, so those
are judged by the word before them, by how they are grouped, and then by the numbering plans.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]

# Where the bundled languages are spoken, with the likeliest first.
REGIONS = (
    "US CN RU BR IN GB DE FR ES IT JP MX PL PT NL SE TR ID VN SG HK TW AU NZ IE ZA NG PH MY BE CH "
    "AT AR CO CL PE VE UA BY KZ SA AE EG MA DZ TN IQ JO KW QA"
)
SHORTEST_IBAN = 15  # characters, as Norway's have
CARD_DIGITS = range(13, 20)  # as cards are issued
LONGEST_BAR_CODE = 14  # digits
ACCOUNT_DIGITS = range(16, 27)  # too long for a phone or a bar code
PHONE_DIGITS = range(8, 14)  # with the area code
DIALLED_DIGITS = range(7, 16)  # after a word such as "call", the area code may be missing
ACCOUNT_GROUP = 4  # digits on average; shorter groups are a list
PHONE_GROUP = 2  # digits on average, likewise
TABLE_CHARACTERS = 120  # a longer run of numbers is a table, in which a space always parts two
CONTEXT = 32  # characters before a number, in which to look for a word that says what it is

_ZEROS = "0０٠۰०"  # ASCII, full-width, Arabic, Persian and Devanagari
_SPACES = " \t\xa0\u202f\u205f\u2060\u3000" + "".join(map(chr, range(0x2000, 0x2010)))
_DASHES = "\xad‐‑‒–—―−﹣－ーｰ_·・•"
# One character for one, so that a number is found where the text has it.
_PLAIN = {ord(zero) + value: str(value) for zero in _ZEROS for value in range(10)}
_PLAIN |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full-width ASCII
_PLAIN |= dict.fromkeys(map(ord, _SPACES), " ") | dict.fromkeys(map(ord, _DASHES), "-")

_DIGIT = "[" + "".join(f"{zero}-{chr(ord(zero) + 9)}" for zero in _ZEROS) + "]"
# Every text that has such a number matches this, which Arrow can look for.
CANDIDATE = f"{_DIGIT}(?:[{_SPACES}{_DASHES}\r\n()（）.．/／-]{{0,4}}{_DIGIT}){{6}}"

_GAP = r"(?: ?- ?| {1,2}|\.)"
_IBAN = re.compile(r"(?ai)(?=([a-z]{2} ?\d\d(?:(?:[ .-]|\s{1,2})?[a-z\d]){11,30}))")
_CARD_RUN = re.compile(rf"\d{{4,}}(?:(?:{_GAP}|/| ?\r?\n)\d{{2,}})*")
_INTERNATIONAL = re.compile(
    rf"(?:\(?\+ ?\(?|(?<![\dA-Za-z])(?<!\d[ .,:/-])\(?00 ?)"
    rf"[1-9](?:\)?(?:{_GAP}|/)?\(?\d){{7,14}}(?!\d)"
)
_RUN = re.compile(rf"(?:\((?=\d{{1,5}}\)))?\d+(?:(?:\){_GAP}?|{_GAP}?\(|{_GAP}| ?/ ?)\d+)*")
_PART = re.compile(r"\(?\d(?:[^ /(]*\d)?")  # numbers may meet at a space, a slash or a bracket
_GROUP = re.compile(r"\d+")
# These are masked even if no plan has them, since they may be mistyped or made up.
_PHONE_SHAPE = re.compile(
    r"(?:1[ .-]?)?(?:\(\d{3}\)[ .-]{0,3}|\d{3}[ .-]{1,3})\d{3}[ .-]{0,3}\d{4}"  # (415) 555-0134
    r"|(?=.*\D)(?!\d{3}\D\d{4}\D\d{3}$)"  # neither bare digits, nor grouped as catalogues do:
    r"\(?0[1-9]\d{0,3}\)?(?: ?[/-] ?)?(?:[ .-]?\d){7,9}"  # 06 12 34 56 78, 030/1234567
    r"|[6-9]\d\d(?: \d\d){3}|[6-9]\d\d ?(?!000)\d{3} (?!000)\d{3}"  # 612 34 56 78
    r"|[6-9]\d{4}[ -]\d{4,5}|\(\d\d\) ?\d{4,5}[ -]?\d{4}"  # 98765 43210, (11) 91234-5678
)

_DAY, _YEAR = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d"
_YEAR_OR_TIME = r"1[2-9]\d\d|20\d\d|[012]\d[03]0"
_ROUND = r"[1-9]\d{0,4}(?:0|[27]5)"
_OTHER_NUMBER = re.compile(
    rf"(?<![\d.])(?:(?<!\d-){_DAY}([./-]){_DAY}\1(?:{_YEAR}|\d\d)(?!\1\d\d(?![./]))"  # 01.02.2024
    rf"|{_YEAR}([./-]){_DAY}\2{_DAY}|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d"  # 2024-02-01, 20240201
    r"|\d\d?:\d\d"  # 10:30
    r"|(?:\d\.\d+|[1-9]\d{1,6}\.\d{1,6})(?!-\d{3}|\.\d)"  # 3.14159265, 1299.99
    r"|[1-9]\d?\.\d(?:\.\d+)+|(?:[1-9]\.|[1-9]\d\.(?=\d+\.\d+\.))\d\d?(?:\.\d+)+"  # 10.2.1234
    r")(?!\d)"
)
_CURRENCY = r"[$€£¥₹₽₺₫₩]|\b(?:usd|eur|gbp|rp|rs|idr|vnd|rub|zł|kr|tl|руб)"
_MONEY_AFTER = re.compile(rf"(?i) ?(?:{_CURRENCY}|[đ元円])(?![^\W\d]| ?\d)")
_LETTERS_BEFORE = re.compile(r"(?:[A-Z]|\b[A-Z]{1,3}-|(?<![A-Za-z])[a-z])$")  # WM8650, 0x8007
_CODE_BEFORE = re.compile(
    rf"(?i)(?:{_CURRENCY})\.? ?$"
    r"|(?:\b(?:part|model[eo]?|modell|modèle|serial|item|sku|isbn(?:-1[03])?|upc|ean|gtin|asin"
    r"|[ps]/?n|mpn|oem|error|erreur|erro|errore|fehler|version|versión|versão|build|firmware|pièce"
    r"|pieza|peça|artikel|teile?|serien|артикул|модель|ошибка|версия)"
    r"|型号|型號|货号|序列号|版本号?|错误代?码|型番|品番|エラーコード)"
    r"(?: ?(?:number|nummer|no\.?|nr\.?|n[°º]|code|#)(?: is| was)?)?[ :#(-]*$"
)
_CALL_BEFORE = re.compile(
    r"(?i)(?:\b(?:call(?:ed)?|dial|phone|mobile|cell|fax|t[eé]l|t[eé]l[eé](?:ph|f)on[eo]?|whatsapp"
    r"|wechat|qq|celular|móvil|ligue|llam\w+|appel\w+|sđt|тел|телефон|звоните|هاتف|جوال)"
    r"|电话|電話|手机号|微信|(?<![a-z])qq|[☎☏📞])"
    r"(?: (?:me|us|him|her|them|on|at|is|was|no|number)|[号码是为番はの])*[ .:#-]*$"
)


def find(text: str) -> list[Span]:
    """The spans of the private numbers, in order and without overlaps."""
    plain = text.translate(_PLAIN)
    found = []
    for finder in (_ibans, _cards, _international, _national):
        for start, end in list(finder(plain)):
            plain = plain[:start] + "*" * (end - start) + plain[end:]
            found.append((start, end))
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _ibans(text: str) -> Iterator[Span]:
    from stdnum import iban

    for found in _IBAN.finditer(text):
        # The pattern runs on into the next words, so each of its ends is tried.
        for end in (word.end() for word in re.finditer(r"\d(?!\d)|[A-Za-z]\b", found[1])):
            compact = re.sub(r"\W", "", found[1][:end])
            if len(compact) >= SHORTEST_IBAN and iban.is_valid(compact, check_country=False):
                yield found.start(), found.start() + end


def _cards(text: str) -> Iterator[Span]:
    from stdnum import ean, luhn

    for run in _CARD_RUN.finditer(text):
        for start, end in _stretches(run, _GROUP, CARD_DIGITS):
            groups = _groups(text[start:end])
            digits = "".join(groups)
            is_fraction = re.search(r"(?<!\d)\d\.$", text[max(start - 3, 0) : start])  # after "3."
            is_bar_code = len(digits) <= LONGEST_BAR_CODE and ean.is_valid(digits)
            if is_fraction or is_bar_code or _is_amount(groups):
                continue
            starts_as_card = digits[0] not in "01" and len(groups[0]) >= ACCOUNT_GROUP
            if starts_as_card and luhn.is_valid(digits):
                yield start, end


def _international(text: str) -> Iterator[Span]:
    for found in _INTERNATIONAL.finditer(text):
        if "+" in found[0] or not _comes_before(_CODE_BEFORE, text, found.start()):
            unclosed = found[0].count("(") > found[0].count(")") and found[0][0] == "("
            yield found.start() + (1 if unclosed else 0), found.end()


def _national(text: str) -> Iterator[Span]:
    """Phone numbers without a country's code, and the numbers of accounts and orders."""
    from stdnum import isbn

    text = _OTHER_NUMBER.sub(lambda found: "~" * len(found[0]), text)
    for run in _RUN.finditer(text):
        after_call = _comes_before(_CALL_BEFORE, text, run.start())  # "call me on"
        after_code = _comes_before(_CODE_BEFORE, text, run.start())  # "part no."
        after_letters = _comes_before(_LETTERS_BEFORE, text, run.start())
        for start, end in _stretches(run, _PART, range(DIALLED_DIGITS.start, ACCOUNT_DIGITS.stop)):
            written, is_first = text[start:end], start == run.start()
            is_code = (after_code or after_letters) if is_first else (after_code and " " in written)
            spans_cells = len(run[0]) > TABLE_CHARACTERS and " " in written
            if (is_code and not after_call) or spans_cells or _MONEY_AFTER.match(text, end):
                continue
            is_book = re.search(r"^97[89]|[ -]\d$", written) and isbn.is_valid(written)
            if not is_book and _is_private(written, after_call and is_first):
                yield start, end


def _is_private(written: str, after_call: bool) -> bool:
    groups = _groups(written)
    size = sum(map(len, groups))
    if _is_date(written) or written.count("(") > written.count(")"):
        return False
    if _PHONE_SHAPE.fullmatch(written):
        return True
    if _is_amount(groups):
        return False
    if size in ACCOUNT_DIGITS:
        return size >= ACCOUNT_GROUP * len(groups)
    if after_call:
        return size in DIALLED_DIGITS
    is_list = ("/" in written and groups[0][0] != "0") or size < PHONE_GROUP * len(groups)
    return size in PHONE_DIGITS and not is_list and _is_in_a_plan(groups)


def _is_date(written: str) -> bool:
    """Days, months and years in any order, as in "22-29 2006" and "08/18-08/21"."""
    groups = _groups(written)
    others = [group for group in groups if not re.fullmatch(_DAY, group)]
    if others:
        return len(others) <= len(groups) / 2 and all(re.fullmatch(_YEAR, one) for one in others)
    return 0 < written.count("/") < len(groups) - 1


def _is_amount(groups: list[str]) -> bool:
    """Years, round numbers, and ranges or lists of them. "6666666" is a cheer."""
    if len(groups) == 1:
        return bool(re.fullmatch(r"[1-9]\d?0+|(\d)\1+", groups[0]))
    if "000" in groups and groups[0][0] != "0":
        return True
    if all(re.fullmatch(_YEAR_OR_TIME, group) for group in groups):
        return True
    rising = groups == sorted(groups, key=int)
    return rising and all(re.fullmatch(_ROUND, group) for group in groups)


def _is_in_a_plan(groups: list[str]) -> bool:
    """Whether some region has this number, and breaks it in these places or in more or fewer."""
    import phonenumbers
    from phonenumbers import PhoneNumberFormat, PhoneNumberType

    digits, breaks = "".join(groups), _breaks(groups)
    for region in REGIONS.split():
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(digits, region)
            if (kind := phonenumbers.number_type(number)) == PhoneNumberType.UNKNOWN:
                continue
            usual = _groups(phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL))
            # People often leave out the 0 or the 8 before a mobile number.
            whole = digits.endswith("".join(usual)) or kind == PhoneNumberType.MOBILE
            if whole and (breaks <= _breaks(usual) or breaks >= _breaks(usual)):
                return True
    return False


def _stretches(run: re.Match[str], part: re.Pattern[str], digits: range) -> Iterator[Span]:
    """Each sequence of a run's parts that has so many digits, since numbers may be neighbours."""
    parts = list(part.finditer(run.string, *run.span()))
    sizes = [sum(map(str.isdigit, one[0])) for one in parts]
    for at, first in enumerate(parts):
        within = slice(at, at + digits.stop)
        for last, size in zip(parts[within], accumulate(sizes[within]), strict=True):
            if size in digits:
                yield first.start(), last.end()


def _comes_before(words: re.Pattern[str], text: str, start: int) -> bool:
    return bool(words.search(text, max(start - CONTEXT, 0), start))


def _groups(written: str) -> list[str]:
    return _GROUP.findall(written)


def _breaks(groups: list[str]) -> set[int]:
    """Where the groups meet, in digits from the end, which a prefix doesn't move."""
    return set(accumulate(map(len, reversed(groups[1:]))))
