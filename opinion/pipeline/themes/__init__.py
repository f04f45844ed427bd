"""Themes and aspects in a run. These modules read and write a draft, around `opinion.themes`.

`learning` serves `train`, and `renewal` serves `update` and upgrades. `relearning` counts again
after a codebook or labels have changed, and `linking` joins the themes of several languages.
"""
