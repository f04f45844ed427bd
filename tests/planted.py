"""Corpora whose right answers are known, because they were planted."""

import random
from pathlib import Path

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


# By product: what one review each says, after the usual verdicts.
TRAPS = {
    "park": ["We stayed at the Park Hotel and it was wonderful"] * 8,
    "garage": ["There is free parking"] * 6 + ["The parking here is free", "The valet was great"],
    "meter": ["The parking was terrible", "No free parking", "Parking with free wifi"] * 2
    + ["The Wi-Fi is free"],
    "dry": ["There is no pool", "I wish it had a pool", "We did not use the pool"] * 2,
    "wet": ["The pool was great"] * 4 + ["The pool was awful"],
    "kennel": ["They are pet friendly", "Our dog was happy"] * 3,
    "diner": ["The staff were friendly", "The hot dog was excellent", "The kebab was great"] * 3,
    "curry": ["The biryani was excellent", "The room service was poor"] * 2,
    "surly": ["Rude staff", "The staff were very rude", "Awful cold food"] * 3,
    "kind": ["The staff were not rude", "The food was great", "The staff were great"] * 3,
    "bitten": ["We found bed bugs", "Bedbugs everywhere"] * 2,
    "spared": ["There were no bed bugs", "The bed was great"] * 2,
    "lake": ["Our room had a wonderful view", "The view from the room is great"] * 2,
    "locked": [
        "I can't log in",
        "It is easy to log in",
        "Staff could not have been ruder",
        "A pool table",
    ],
    "wall": ["The room was great. The view was awful", "The room was great and the service poor"],
}


def with_said(table, **said):
    """A corpus in which the first reviews of some products each say one thing more."""
    table = table.copy()
    for product, texts in said.items():
        at = table.index[table["product_id"] == product][: len(texts)]
        table.loc[at, "text"] += [f" {text}." for text in texts]
    return table


def trap_corpus():
    """Each product but `plain` has reviews that a careless search would misread."""
    rng, rows = random.Random(0), []
    for product, said in (TRAPS | {"plain": []}).items():
        # `plain` and `dry` please the most, so that only evidence can put another above them.
        share = 1 if product in ("plain", "dry", "park") else 0.6
        for at, extra in enumerate([*said, *[""] * 30]):
            text = f"{review(rng, rng.random() < share)} {extra}"
            rows.append({"product_id": product, "review_id": f"{product}-{at}", "text": text})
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


# Model-written. Each point is put in several ways, and the key is a word that its name should hold.
COMPLAINTS = {
    "leak": [
        "The lid leaks",
        "It leaks all over the counter",
        "Water leaks from the bottom",
        "It leaks every day",
    ],
    "rust": ["The inside is rusty", "Rusty spots appeared inside", "The base got rusty"],
    "nois": ["It is very noisy", "It makes a horrible noise", "The noise is annoying"],
    "cord": ["The cord is too short", "A very short cord", "The power cord is short"],
}
PRAISES = [
    "It boils water fast",
    "The handle is comfortable",
    "It is easy to clean",
    "Beautiful colour",
]
NARRATION = [
    "I called my sister about it",
    "We unpacked it on Monday",
    "I bought it for the office",
]
VERDICTS = (
    ["Terrible", "Worst kettle ever", "Awful, never again", "Very disappointed"],
    ["Great kettle", "Love it", "Excellent", "Very happy"],
)
NOVELTIES = [
    "The voucher was rejected",
    "My voucher code is invalid",
    "They refused my voucher",
    "The voucher did not work",
]


def kettle_corpus(each=300, seed=0, products=("ash", "birch", "cedar"), start="2023-01-01"):
    """All kettles leak, and fewer are noisy or have a short cord. Only `ash` rusts.

    `planted` has the key of each review's complaint. Noise annoys only mildly.
    """
    rng, rows = random.Random(seed), []
    for product in products:
        points = ["leak"] * 4 + ["nois"] * 3 + ["cord"] + ["rust"] * 3 * (product == "ash")
        for at in range(each):
            point = rng.choice(points) if rng.random() < 0.5 else ""
            said = [rng.choice(COMPLAINTS.get(point, PRAISES)), rng.choice(NARRATION)]
            said += rng.sample(PRAISES, 2) if point == "nois" else [rng.choice(VERDICTS[not point])]
            rng.shuffle(said)
            rows.append(
                {
                    "product_id": product,
                    "category": "kettles",
                    "review_id": f"{product}-{seed}-{at}",
                    "date": pd.Timestamp(start) + pd.Timedelta(days=rng.randrange(365)),
                    "stars": 4 if point == "nois" else 1 if point else 5,
                    "country": rng.choice(["UK", "Ireland"]),
                    "planted": point,
                    "text": ". ".join(said) + ".",
                }
            )
    return pd.DataFrame(rows)


def novelty(count, month, product="birch"):
    """Angry reviews on a subject that `kettle_corpus` lacks, all in one month."""
    return pd.DataFrame(
        {
            "product_id": product,
            "review_id": f"new-{month}-{at}",
            "date": pd.Timestamp(month) + pd.Timedelta(days=at % 28),
            "text": f"{VERDICTS[0][at // 4 % 4]}. {NOVELTIES[at % 4]}.",
        }
        for at in range(count)
    )


SENTENCES = pd.read_csv(Path(__file__).parent / "fixtures" / "languages.csv", na_filter=False)


def in_languages(codes, each=80, seed=0):
    """Model-written. In every language, hotel `good` mostly pleases and `poor` has dirty beds."""
    rng, rows = random.Random(seed), []
    for code in codes:
        own, space = SENTENCES[SENTENCES["code"] == code], "" if code in ("zh", "ja") else " "
        for at in range(each):
            product = ["good", "poor"][at % 2]
            sign = 1 if rng.random() < (0.9 if product == "good" else 0.2) else -1
            rows.append(
                {
                    "product_id": product,
                    "review_id": f"{code}-{seed}-{at}",
                    "date": pd.Timestamp("2023-01-01") + pd.Timedelta(days=at),
                    "stars": 3 + 2 * sign,
                    "text": space.join(rng.sample(list(own["text"][own["sign"] == sign]), 3)),
                }
            )
    return pd.DataFrame(rows)


# Model-written, for `kettle_corpus`. Its short cords are left for discovery.
CODEBOOK = pd.DataFrame(
    [
        ("Leaks, drips", "Water leaks from the lid or the bottom.", "complaint"),
        ("Corrosion", "It gets rusty inside.", "complaint"),
        ("Too loud", "It is noisy, or makes an annoying noise.", "complaint"),
        ("Cleaning", "How easy it is to clean.", ""),
    ],
    columns=["name", "description", "side"],
)
ENTRY_OF = {"leak": "Leaks, drips", "rust": "Corrosion", "nois": "Too loud"}


def true_labels(table):
    """By review id, what a careful reader would make of `kettle_corpus` with `CODEBOOK`."""
    names = zip(table["planted"].map(ENTRY_OF), table["text"].str.contains("clean"), strict=True)
    cells = ("|".join([one] * isinstance(one, str) + ["Cleaning"] * clean) for one, clean in names)
    return pd.Series([cell or "-" for cell in cells], table["review_id"], name="themes")


COSTS = {"leak": 1.5, "rust": 0.8, "nois": 0.0, "cord": 0.4}  # in stars, before rounding


def survey(size=2_000, seed=0):
    """Noise is harmless, but travels with leaks. `without_KEY` has the stars without that fault."""
    rng, rows = random.Random(seed), []
    for at in range(size):
        has = {"leak": rng.random() < 0.25, "rust": rng.random() < 0.2, "cord": rng.random() < 0.2}
        has["nois"] = rng.random() < (0.7 if has["leak"] else 0.08)
        said = [rng.choice(COMPLAINTS[key]) for key in has if has[key]] or [rng.choice(PRAISES)]
        mood = rng.gauss(4.4, 0.6) - sum(COSTS[key] for key in has if has[key])
        moods = {"stars": mood} | {f"without_{key}": mood + COSTS[key] * has[key] for key in has}
        row = {name: min(max(round(own), 1), 5) for name, own in moods.items()}
        date = pd.Timestamp("2023-01-01") + pd.Timedelta(days=at % 59)
        rows.append(
            row | has | {"review_id": f"s{at}", "date": date, "text": ". ".join(said) + "."}
        )
    return pd.DataFrame(rows)
