import pandas as pd

from opinion.answers.products.pros_and_cons import pros_and_cons

ROOM, LIFT = 0, 1


def cons(*products, categories=None):
    """Each product is its (praise, complaints) by topic. The result is its cons, in order."""
    rows = [
        (number, topic, praise, complaints, praise + complaints)
        for number, topics in enumerate(products)
        for topic, (praise, complaints) in enumerate(topics)
    ]
    tallies = pd.DataFrame(rows, columns=["product", "topic", "praise", "complaint", "mentions"])
    found = pros_and_cons(tallies, pd.Series(categories or [""] * len(products)))[1]
    return [found["topic"][found["product"] == at].tolist() for at in range(len(products))]


def test_what_every_peer_is_faulted_for_is_no_news():
    usual = [(80, 20), (5, 20)]
    assert cons([(40, 60), (5, 20)], *[usual] * 30) == [[ROOM]] + [[]] * 30


def test_where_praise_outnumbers_them_complaints_must_be_nearly_as_many_and_glaring():
    assert cons([(70, 30)], *[[(95, 5)]] * 10)[0] == []
    assert cons([(550, 450)], *[[(70, 30)]] * 10)[0] == []
    assert cons([(55, 45)], *[[(90, 10)]] * 10)[0] == [ROOM]


def test_a_few_complaints_are_chance():
    assert cons([(2, 2)], *[[(70, 30)]] * 10)[0] == []


def test_a_product_without_peers_has_cons_all_the_same_and_the_largest_first():
    assert cons([(5, 10), (30, 60)]) == [[LIFT, ROOM]]


def test_peers_are_those_of_the_category():
    products = [[(5, 20)]] * 31
    assert cons(*products, categories=["own"] + ["other"] * 30) == [[ROOM]] + [[]] * 30
