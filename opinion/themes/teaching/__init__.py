"""What the user teaches a model: a codebook, labels, and a checked sample.

1. `adoption`: a codebook's rows add, rename, merge and drop entries (themes and own aspects).
2. `asking`: the reviews that the classifier is least sure of are chosen for labelling.
3. `labels`: the answers are stored by the reviews' keys.
4. `judging`: the labelled reviews are classified again, family by family.
5. `fitting`: a logistic regression learns how to shift the classifier toward the labels.
6. `overrides`: as all reviews are counted again, each label wins for its own review.
7. `estimates`: labels of a random sample, which never teach, put an interval around each count.

`intent_classifier` uses step 5 to fit the intents to examples that ship with the package.
`opinion.pipeline.teaching` has the calls that run these steps on a model's folder.
"""
