"""Questions to a model, and their answers as rows and notices. `Model.answer` takes these steps.

1. `product_lookup` finds the products that a question names.
2. `scope` says which parts of a large model it has to read.
3. `filters` selects the reviews, by the `conditions` on columns and by `themes.content_filters`.
4. `understanding` reads any needs, and finds the reviews that count for them.
5. One module makes the rows: `products.query` (from the scores of `ranking`), `aspects.listing`,
   `themes.listing`, `themes.comparison`, `brief.query` or `review_lookup`.
6. `coverage` adds notices of the reviews that their language kept out.

The result is an `answer.Answer`, whose lists `text_fields` words for a flat table. `word_lookup`
and `review_scores` need none of those steps, since they read no stored review.
"""
