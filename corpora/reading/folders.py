"""Where the bundled samples lie."""

from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"
