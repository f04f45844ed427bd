"""What a model must not keep of a review's text."""

import pandas as pd

_EMAIL = r"[\w.%+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.[A-Za-z]{2,24}"


def without_emails(texts: pd.Series) -> pd.Series:
    if not (some := texts.str.contains("@", regex=False)).any():
        return texts
    return texts.mask(some, texts[some].str.replace(_EMAIL, "***@***.***", regex=True))
