"""Corpora whose right answers are known, because they were planted."""

import random

import pandas as pd

PRAISE = ["great", "excellent", "wonderful", "perfect", "zorpy", "blimful"]
COMPLAINT = ["terrible", "awful", "poor", "useless", "grack", "snurdy"]
NOUNS = ["screen", "battery", "strap", "handle"]
FILLER = ["I bought it in March", "It came in a box", "We use it at home", "My sister has one"]


def review(rng, good, nouns=NOUNS, extra=()):
    """Three verdicts. The made-up words can be learned only from the company they keep."""
    words = [*(PRAISE if good else COMPLAINT), *extra]
    clauses = [f"the {noun} is {rng.choice(words)}" for noun in rng.sample(nouns, 2)]
    ending = "I would buy it again" if good else "I sent it back for a refund"
    return f"{rng.choice(FILLER)}. {clauses[0]} and {clauses[1]}. {rng.choice(words)}, {ending}."


def corpus(shares=(0.95, 0.7, 0.4, 0.1), each=150, seed=0):
    """Product p0 is best. `shares` is how many of each product's reviews are good."""
    rng, rows = random.Random(seed), []
    for number, share in enumerate(shares):
        for at in range(each):
            good = rng.random() < share
            rows.append(
                {
                    "product_id": f"p{number}",
                    "product_title": f"{['Red', 'Blue'][number % 2]} Gadget {number}",
                    "category": ["Phones", "Watches"][number // 2 % 2],
                    "user_id": f"buyer-{seed}-{number}-{at}",
                    "date": pd.Timestamp("2023-01-01") + pd.Timedelta(days=at),
                    "stars": 5 if good else 1,
                    "text": review(rng, good),
                }
            )
    return pd.DataFrame(rows)


def aspect_corpus(seed=0):
    """`loud` is good but noisy, `calm` is quiet, and nobody mentions noise at `mute`, the best.

    At `loud` the shower, once fine, is complained about in the last fifth of the time.
    """
    rng, rows = random.Random(seed), []
    chances = {"loud": (0.95, 0.05), "calm": (0.45, 0.95), "mute": (0.9, None), "grim": (0.1, 0.4)}
    for hotel, (others, quiet) in chances.items():
        for at in range(120):
            good = {noun: rng.random() < others for noun in ("bed", "breakfast", "shower", "pool")}
            good["shower"] &= not (hotel == "loud" and at >= 96)
            said = [
                f"The {n} was {rng.choice((COMPLAINT, PRAISE)[g][:4])}" for n, g in good.items()
            ]
            if quiet is not None:
                calm = rng.random() < quiet
                said.append("It was quiet and lovely" if calm else "It was horribly noisy, sadly")
            if hotel == "calm":
                said.append("We loved the wonderful beach")
            rng.shuffle(said)
            rows.append(
                {
                    "product_id": hotel,
                    "city": "Sandby" if hotel == "calm" else "Inland",
                    "review_id": f"{hotel}-{at}",
                    "user_id": f"{hotel}{at}",
                    "date": pd.Timestamp("2023-01-01") + pd.Timedelta(days=at),
                    "text": ". ".join(said) + ".",
                }
            )
    return pd.DataFrame(rows)
