"""Needs: reading a request, finding the reviews that speak of it, and scoring products by it.

1. `segmentation` turns a parsed request into needs, and `places` into the places that it names.
2. `phrases` finds a need's words and their synonyms among the stored mentions. `pairing` joins
   them into phrases, and `senses` drops names and other meanings.
3. `sides` says whether each use counts for the need or against it.
4. `hints` finds passages of similar meaning, which help to rank but are never counted.
5. `signals` and `quality` sum all that up for each product, and `scores` weighs it into one score.

`language_search` runs steps 2 to 4 in one language, and `search` runs that in all of them.
"""
