"""Why an item is recommended: a list of reasons as data, and the line of text that tells them."""

from collections.abc import Callable
from typing import Any

from opinion.answers.text_fields import TextField

Reason = dict[str, Any]  # its `kind`, and the facts that its wording needs

_WORDING: dict[str, Callable[[Reason], str]] = {
    # Cities.
    "passions": lambda r: ", ".join(f"{name} ({n:,.0f})" for name, n in r["counts"].items()),
    "known_for": lambda r: f"{'also ' if r['also'] else ''}known for {', '.join(r['passions'])}",
    "quoted": lambda r: '{wish}: "{quote}" [{review_id}]'.format(**r),
    "thin": lambda r: "thin evidence",
    "similar_travellers": lambda r: f"{r['share']:.0%} of similar travellers went",
    "unknown_user": lambda r: "unknown user: plain ranking",
    # Venues.
    "steps": lambda r: ", ".join(r["steps"]),
    "wish": lambda r: ", ".join(r["features"]) or r["wish"],
    "shared_features": lambda r: f"shares {', '.join(r['features'])}",
    "same_taste": lambda r: f"liked by people with this taste ({r['people']})",
    "distance": lambda r: f"{r['km']:.1f} km away",
    "fans": lambda r: f"{r['people']:,} like it",
    "rated": lambda r: f"rated {r['rating']:.2g}",
    "nothing": lambda r: "nothing to go by",
    # Orders.
    "ordered_before": lambda r: f"ordered before ({r['orders']})",
    "ordered_nearby": lambda r: f"{r['share']:.0%} of nearby addresses order here",
    "distance_rank": lambda r: f"number {r['rank']} by distance",
    "popular": lambda r: "popular overall",
    # Items.
    "chosen": lambda r: "chosen once before" if r["times"] == 1 else f"chosen {r['times']} times",
    "goes_with": lambda r: f"goes with {r['name']}",
    "resembles": lambda r: f"resembles {r['name']}",
    "new_item": lambda r: "new item",
    "praised": lambda r: 'praised for {theme}: "{quote}" [{review_id}]'.format(**r),
    "looked_at": lambda r: "others have looked at it",
    # Ads.
    "cold_start": lambda r: "cold start",
    "viewed": lambda r: "viewed once" if r["views"] == 1 else f"viewed {r['views']} times",
    "viewed_together": lambda r: f"viewed together with {r['ad_id']}",
    "trending": lambda r: "trending",
    "messaged": lambda r: f"messaged before ({r['messages']})",
    "most_messaged": lambda r: f"most messaged ({r['messages']})",
}
# These two speak of the whole list, and so stand around the others.
_FRAMES = {"cold_start": "{frame}: {line}", "unknown_user": "{line} ({frame})"}


def reason(kind: str, **facts: Any) -> Reason:
    return {"kind": kind, **facts}


def why(reasons: list[Reason]) -> str:
    worded = [(one["kind"], _WORDING[one["kind"]](one)) for one in reasons]
    line = "; ".join(text for kind, text in worded if kind not in _FRAMES)
    for kind, text in worded:
        line = _FRAMES.get(kind, "{line}").format(frame=text, line=line)
    return line


TEXT_FIELDS = {
    "reasons": TextField("why", why),
    "nearest": TextField("suggestions", lambda names: ", ".join(names) or None),
}
