"""The limits past which input is refused. The sizes lie well above what real exports hold."""

# The share of a model's rows that saving over it may lose. The next export of the last year lacks
# a twelfth. Past this, the new rows were more likely meant to be added.
MOST_LOST = 0.2

REVIEW_CHARACTERS = 2_000_000
LINE_CHARACTERS = 16_000_000
QUERY_CHARACTERS = 2_000
REQUEST_WORDS = 80
JSON_DEPTH = 100
JSON_CHARACTERS = 100_000_000  # of one object, which is held whole
COLUMNS = 2_000
WORKBOOK_BYTES = 1_000_000_000
ADDRESS_BYTES = 16_000
BODY_BYTES = 1_000_000
UPLOAD_BYTES = 500_000_000  # of the files that the app is given at one time
UPLOAD_FILES = 100
ANSWER_ROWS = 100_000  # of one reply of the API
ENTRIES = 500  # of a codebook
NAME_CHARACTERS = 200  # of one of them
ENTRY_CHARACTERS = 20_000  # of its description, and of its examples
ASKED_REVIEWS = 10_000  # to be labelled, at one time
