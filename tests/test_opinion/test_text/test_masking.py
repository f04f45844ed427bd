import pandas as pd
import pytest

from opinion.text.masking import masked


def mask(text):
    return masked(pd.Series(["Fine.", text], dtype="str")).iloc[1]


@pytest.mark.parametrize(
    "address",
    [
        "jo.bloggs+shop@mail.example.org",
        "renée.müller@exämple.org",
        "josé@example.es",
        "jose\u0301@example.es",
        "o'neil@example.org",
        "d’arcy@example.org",
        "o&#39;neil&#64;example&#46;org",
        "jo&amp;#x40;example.org",
        "jo%40example.org",
        "иван@пример.рф",
        "o'***@***.***",
        "jo at example dot com",
        "jo dot bloggs AT example DOT co DOT uk",
        "jo[at]example.org",
        "jo (at) example (dot) org",
    ],
)
def test_an_address_is_masked_whole(address):
    assert mask(f"Write to '{address}'. Soon") == "Write to '***@***.***'. Soon"


@pytest.mark.parametrize(
    "number",
    [
        "(415) 555-0134",
        "415.555.0134",
        "1-800-555-0134",
        "4155550134",
        "+1 415 555 0134",
        "+44 (0)20 7946 0958",
        "07700 900123",
        "06 39 98 12 34",
        "06.39.98.12.34",
        "030/23125123",
        "0049 30 23125123",
        "612 34 56 78",
        "612345678",
        "555-123-4567",
        "5551234567",
        "415–555–0177",
        "415 - 555 - 0177",
        "415\u2009555\u20090177",
        "138 1234 5679",
        "138-1234-5679",
        "13812345679",
        "8613812345679",
        "(+86) 138 1234 5679",
        "010-12345678",
        "400-820-8820",
        "8 (912) 345-67-89",
        "8(912)3456789",
        "8-912-345-67-89",
        "89123456789",
        "912 345 67 89",
        "+7 (912) 345‑67‑89",
        "9123 4567",
        "9123-4567",
        "０９０－１２３４－５６７９",
        "090ー1234ー5679",
        "＋８１　９０　１２３４　５６７９",
        "（０３）１２３４－５６７８",
        "٠٥٠١٢٣٤٥٦٧",
        "۰۵۰ ۱۲۳ ۴۵۶۷",
        "0532 123 45 67",
        "0812-3456-7890",
        "0912.345.678",
        "512 345 678",
        "070-123 45 67",
        "06-12345678",
        "06-12-24-56-78",
        "347 123 4567",
        "11 91234-5678",
        "55 1234 5678",
        "4111 1111 1111 1111",
        "4111-1111-1111-1111",
        "4111.1111.1111.1111",
        "4111 – 1111 – 1111 – 1111",
        "4111 1111\n1111 1111",
        "4111111111111111",
        "4111 1111 1111 1112",
        "４１１１　１１１１　１１１１　１１１１",
        "٤١١١ ١١١١ ١١١١ ١١١١",
        "3782 822463 10005",
        "378282246310005",
        "3056 930902 5904",
        "4222222222222",
        "6205 5000 0000 0000 004",
        "GB82 WEST 1234 5698 7654 32",
        "gb82 west 1234 5698 7654 32",
        "DE89370400440532013000",
        "de89-3704-0044-0532-0130-00",
        "FR14 2004 1010 0505 0001 3M02 606",
        "MT84 MALT 0110 0001 2345 MTLC AST0 01S",
        "NO93 8601 1117 947",
        "112-7654321-1234567",
    ],
)
@pytest.mark.parametrize("around", ["Use {}. Soon", "请用{}谢谢", "Вот ({}) и всё", "{} is mine"])
def test_the_number_of_a_phone_a_card_or_an_account_is_masked(number, around):
    assert mask(around.format(number)) == around.format("***")


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("4111 1111 1111 1111 12/26 123", "*** 12/26 123"),
        ("4111111111111111 12/26", "*** 12/26"),
        ("VISA4111111111111111", "VISA***"),
        ("On 2024-01-05 13812345679 rang", "On 2024-01-05 *** rang"),
        ("415-555-0134 / 415-555-0135", "*** / ***"),
        ("13812345679,13912345678", "***,***"),
        ("Call me on 555-0134", "Call me on ***"),
        ("TEL03-1234-5678", "TEL***"),
        ("610-555-0134(99)", "***(99)"),
        ("612 345 678,612 345 679", "***,***"),
        ("JOHN-415-555-0134", "JOHN-***"),
        ("The worst part is 415-555-0134 never answers", "The worst part is *** never answers"),
        ("Model 3 415-555-0134", "Model 3 ***"),
    ],
)
def test_a_number_is_told_from_its_neighbours(text, left):
    assert mask(text) == left


@pytest.mark.parametrize(
    "text",
    [
        "On 01.02.2024 10:30 and 03-04-2023 12 of us came",
        "From 2024-01-05 to 2024-02-06",
        "The 2008 2009 2010 models",
        "It cost 10.000 - 15.000, not 700 000 000",
        "Between 1000-1500 rpm, 120,000-150,000 miles",
        "Version 10.2.1234.5678",
        "Dinner @ 8.pm, 5@4.99",
        "Sold at example.com, with a polka dot top",
        "01.02.2024-05.02.2024, or 20240105, or ２０２４－０１－０５",
        "Gaudí (1852–1926), and the 2015/2016 and 2008 2009 2010 2011 ones",
        "Open 0730 - 2230, or 09:00-17:30, or 09.00-17.30",
        "Rp 12.500.750, $41555501, 612 345 678 € and 1 250 000 руб",
        "1299.99-1499.99, or 3.14159265358979",
        "Chrome 120.0.6099.109 on 10.0.19045.3803, and 8.9.18.512",
        "ISBN 0306406152, 978-0-306-40615-7, 9780306406157 and 0-306-40615-2",
        "UPC 076840036745, and 4006381333931",
        "Part number 123-456-7890, part no. 5304506469 and P/N: 04152-31090",
        "Model 0 986 452 041, WM86501234, SM-4155550134 and 型号13812345679",
        "Error 0x80070005, error code 80070005 and error -2147024891",
        "Fender 099-0502-000 picks",
        "We stayed 08/18-08/21, July 22-29 2006 and on 06 09 2016",
        "Sizes 170 180 190 200, buses 2/13/18/45/61, and 1920x1080",
        "A 1000000000 times better 666666666666",
    ],
)
def test_other_numbers_stay(text):
    assert mask(text) == text
