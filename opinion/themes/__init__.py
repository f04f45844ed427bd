"""Themes: the specific complaints and praises that many reviews share.

A theme is a direction in a space of passages (its centre), and a threshold. `finding` learns those
from a sample, and `teaching` bends them to the user's codebook and labels. Each language that
was learned has its own. A review then gets its themes in these steps, of which `topics` runs the
first seven on a batch of reviews:

1. `families`: its category picks a family of like categories, which has its own classifier.
2. `passages`: its text is cut into passages. By the scorer, each may praise or complain.
3. `space`: each passage gets a vector, which is a sum over its words and word pairs.
4. `intents`: passages that ask for something count as complaints too, however kindly they ask.
5. `classifier`: a passage has each theme of its side whose centre it is similar enough to.
6. `correction`: if the user has labelled reviews, a model fitted to those shifts that comparison.
7. `topics`: the review is a member of its passages' themes, with the best passage as its quote.
8. `teaching.overrides`: a label for this very review wins over all that.
9. `members` stores the rows. The user's renames and merges (`theme`) apply as they are read.

`pipeline.summing_pass` then adds the members up, and `answers.themes.listing` prints the sums.

An aspect, such as "battery", is found and counted in the same way, but on both sides.
"""
