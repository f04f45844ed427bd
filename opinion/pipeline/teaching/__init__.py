"""The calls that teach a model. Each changes its folder, by the steps of `opinion.themes.teaching`.

1. `codebook` adopts a codebook, and `shaping` makes one change to it, for the web app.
2. `choosing` picks reviews to label: instructive ones, or the random sample of a check.
3. `labelling` hands those out as a table, and takes the answers back.
4. `label_table` and `intent_labels` turn such a table into the rows that a model stores.
   `marking` does so for single answers from the web app.
5. `opinion.pipeline.themes.relearning` fits the classifiers to the labels, and counts again.
6. `reporting` tells the user what has changed.

`llm` does all that with a language model in the user's place, through `prompts` and `chat`.
"""
