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
    ],
)
def test_a_phone_number_is_masked(number):
    assert mask(f"Call {number}. Soon") == "Call ***. Soon"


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
    ],
)
def test_other_numbers_stay(text):
    assert mask(text) == text
