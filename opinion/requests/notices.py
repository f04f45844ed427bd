"""What every reader of requests says of the words that it passed over."""

from corpora.messages import Notice


def words_left_out(words: list[str]) -> list[Notice]:
    return [Notice("left_out", "Left out of the request: {words}.", words=words)] if words else []
