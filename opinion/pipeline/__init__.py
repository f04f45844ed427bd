"""The steps that write a model. `training.train` runs these in order:

1. `reading_pass` stages the exports, and keeps each review once.
2. `learning_pass` learns each language's words from a sample.
3. `themes.learning` finds the aspects and themes in that sample.
4. `scoring_pass` scores every review, and gives it its aspects and themes (see `opinion.themes`).
5. `summing_pass` adds up the counts that answers print.
"""
