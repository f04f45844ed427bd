"""What the stored reviews say of a topic. Training does the first four steps for each part.

1. `mentions` records each use of a content word, with the sentiment of its clause.
2. `aspects` says which mentions speak of which broad topic, such as the battery.
3. `tallies` adds them up: each review's verdict on a topic, then each product's counts.
4. `quotability` shortlists the mentions that would make the best quotes.
5. `quotes` cuts those passages from the text for an answer, and chooses a typical one.

`indexing` runs the first three on a part, and `evidence` reads all that was stored.
"""
