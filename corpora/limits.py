"""The sizes past which input is refused. All lie well above what real exports hold."""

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
ANSWER_ROWS = 100_000  # of one reply of the API
