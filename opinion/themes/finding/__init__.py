"""Learning themes from a sample of reviews. `learning` takes each family through these steps:

1. `sample`: the reviews are cut into passages, and the space of their vectors is fitted.
2. `topic_words`: the words that can say what a passage is about are told from the rest.
3. `aspects`: such words that stand in like passages are clustered, and a noun names each cluster.
4. `described`: each entry of the user's codebook gets a centre from its own words.
5. `phrases`: for complaints and then for praise, the phrases that reviews repeat are listed.
6. `grouping`: phrases that stand in like passages are clustered.
7. `naming`: a cluster is named by a phrase that states its point. Without one, it is dropped.
8. `points`: a named cluster gets a threshold, and is dropped if another has most of its passages.
9. `discovery`: those that are left get an id and a parent aspect, and join the classifier.

Themes that are known already enter step 9 as seeds, and keep their ids: those of a model that is
trained again (`examples`), and those of an earlier language (`translation`). `own_aspects` has the
aspects that are counted by a list of words, and need none of this.
"""
