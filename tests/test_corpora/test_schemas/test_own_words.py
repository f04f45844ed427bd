import pandas as pd
import pytest
from reading import read

import opinion
from corpora.language import export_words

REVIEW = "Cold soup and a rude waiter."
THANKS = "Thank you so much! Our wonderful, friendly team would love to welcome you again."
FORM = (
    "Graphics\n☐ Stunning\n☐ Beautiful\n☐ Good\n☑ Awful\nControls\n☐ Perfect\n☐ Great\n☑ Terrible"
)


def said(text):
    return read(pd.DataFrame({"text": ["Fine.", text]}), {"text": "text"})["text"].iloc[1]


@pytest.mark.parametrize(
    "heading",
    [
        "\nResponse from the owner: ",
        " Response from the owner: ",
        "\r\n\r\nResponse from the owner\r\n",
        "<br><br>Owner’s reply: ",
        "\n\n--- OWNER RESPONSE ---\n",
        "\n**Developer Response:** ",
        " [Seller response] ",
        " | Management response - ",
        "\nResponse from the owner 2 months ago\n",
        "Response from the ownera month ago",
        " Response from the owner 2 months ago ",
        "\nResponse from the owner (3 March 2024): ",
        "\nDeveloper response on March 3, 2024 at 10:30 AM\n",
        "\nResponse from Jo B, General Manager at Harbour Inn\n",
        "\nReply from acme.example\nMar 3, 2024\n",
        "\nRéponse du propriétaire il y a 2 mois\n",
        "\nAntwort von Acme GmbH: ",
        "商家回复 2008年4月15日 ： ",
        "【商家回复】",
    ],
)
def test_a_reply_is_cut_at_its_heading(heading):
    assert said(REVIEW + heading + THANKS) == REVIEW


def test_every_listed_phrase_opens_a_reply():
    texts = [f"{REVIEW}\n{phrase}: {THANKS}" for phrase in export_words()["replies"]]
    assert set(read(pd.DataFrame({"text": texts}))["text"]) == {REVIEW}


@pytest.mark.parametrize(
    "text",
    [
        "I got no response from the owner",
        "I got no response from the owner\nNever again",
        "Response from the owner was rude",
        "Response from the owner was rude: He hung up.",
        "RESPONSE FROM THE OWNER WAS RUDE\nNever again",
        "Bad.\nResponse from the owner took 3 weeks\nNever again",
        "Bad.\nResponse from the owner came 2 months ago\nNever again",
        "Reply from Acme was useless - They never read it.",
        "A rat ran by. The response from management: This is the old town.",
        'I complained. Management response: "Deal with it". Awful.',
        "Food: cold\nHotel response: none\nNever again",
        "我问了，酒店回复：没有房间。太差了",
        "✅ Cheap\n✅ Quick",
        "□ Slow\n□ Loud",
        "Guests: 2\nNights: 1\nRooms: 1",
        "● Cheap\n● Quick\n□ Loud :( )",
        "Two nice things about this design: 1) it folds, 2) it is black",
        "□ The doors can't be locked from outside while the engine runs. ■ Smooth ride",
        "Service: 1. slow, 2. rude",
        "Breakfast: 7:30, delivery: 2 days, food: 4/5, value: 25",
    ],
)
def test_a_reviewer_loses_nothing(text):
    assert said(text) == text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (FORM, "Graphics\nAwful\nControls\nTerrible"),
        ("Sound: 🔲 Great ✅ Bad 🔲 Fine\nAvoid.", "Sound:\nBad\nAvoid."),
        ("- [ ] Great\r\n- [x] Bad", "Bad"),
        ("Great ☐<br>Bad ☑️", "Bad"),
        ("Food: 1\nService: 1\nAtmosphere: 2", "Food: 1/5\nService: 1/5\nAtmosphere: 2/5"),
        ("Rooms: 5 | Location: 4 | Nights: 1", "Rooms: 5/5 | Location: 4/5 | Nights: 1"),
        ("Comida: 1 Servicio: 2", "Comida: 1/5 Servicio: 2/5"),
        ("Story: 2, Graphics: 7, Sound: 3. Meh", "Story: 2/10, Graphics: 7, Sound: 3/10. Meh"),
        ("口味：1环境：2", "口味： 1/5 环境： 2/5"),
    ],
)
def test_a_form_says_what_was_ticked_and_rated(text, meant):
    assert said(text) == meant


def test_a_reply_ends_with_its_cell_and_the_exported_text_is_kept_beside():
    replied = f"{REVIEW}\nOwner response: {THANKS}"
    row = read(pd.DataFrame({"title": ["Hm"], "text": [replied], "cons": ["Loud"]})).iloc[0]
    assert row["text"] == f"Hm\n{REVIEW}\nLoud"
    assert row["exported_text"] == f"Hm\n{replied}\nLoud"


def test_scores_are_the_reviewers_and_the_rows_come_back_unchanged():
    texts = [f"{REVIEW}\nResponse from the owner: {THANKS}", FORM]
    texts += ["Food: 1\nService: 1\nAtmosphere: 2", "Food: 5\nService: 1\nAtmosphere: 1"]
    scored = opinion.score(texts)
    assert scored["text"].tolist() == texts and set(scored["polarity"]) == {-1}
