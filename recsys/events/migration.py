"""What an engine of format 1 learned, in today's shape. It then gives the answers that it gave."""

from collections import ChainMap
from collections.abc import MutableMapping
from typing import Any, cast

import numpy as np

from recsys.events.content import Content
from recsys.events.snapshot import NEWCOMER_HALF_LIVES
from recsys.events.tuning import DEFAULT, Blend
from recsys.stored.storage import State


def upgraded(learned: State) -> State:
    """Every confidence is 1, no item has neighbours, and later signals weigh nothing."""
    if "content-new" in learned:
        return learned
    facts = learned["events-values"]
    blends = learned["blends"]
    content = Content.none(len(learned["items"]))
    later = len(DEFAULT) - blends.shape[-1]
    added = {
        "events-values": np.column_stack([facts, np.ones(len(facts), facts.dtype)]),
        "crowd-newcomers": np.zeros((len(learned["items"]), len(NEWCOMER_HALF_LIVES))),
        "crowd-confidence": np.zeros_like(learned["crowd-fans"]),
        "blends": np.pad(
            blends[:, [Blend.USER, Blend.STRANGER, Blend.USER]], [(0, 0), (0, 0), (0, later)]
        ),
        **{f"content-{field}": array for field, array in content._asdict().items()},
    }
    return ChainMap(added, cast(MutableMapping[str, Any], learned))
