"""Points and distances."""

import re

import numpy as np

from corpora.errors import InputError
from corpora.messages import Parameter
from opinion.arrays import Array

Point = tuple[float, float]

EARTH_KM = 6371.0


def read_point(given: str | Point, parameter: str, degrees: bool = True) -> Point:
    parts = (
        re.split(r"[\s,;]+", given.strip("()[] ").replace("−", "-"))
        if isinstance(given, str)
        else given
    )
    try:
        latitude, longitude = map(float, parts)
    except ValueError:
        latitude = longitude = np.nan
    point = np.array([[latitude, longitude]])
    if not np.isfinite(point).all() or (degrees and not are_degrees(point)):
        raise InputError(
            "{} takes a latitude and a longitude, as in 34.05,-118.24.", Parameter(parameter)
        )
    return latitude, longitude


def are_degrees(points: Array) -> bool:
    return not (np.abs(points) > [90, 180]).any()


def in_space(points: Array) -> Array:
    """Degrees as positions in kilometres, so that straight lines between them are distances."""
    latitude, longitude = np.radians(points).T
    ring = np.cos(latitude)
    return EARTH_KM * np.stack(
        [ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)], -1
    )


def distances(origins: Array, targets: Array) -> Array:
    """Origin × target. NaN where either has no position."""
    # SciPy's `cdist` takes longer to import than one answer takes to find.
    squares = (np.subtract.outer(*axis) ** 2 for axis in zip(origins.T, targets.T, strict=True))
    return np.sqrt(sum(squares))
