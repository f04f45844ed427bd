from .errors import InputError as InputError
from .messages import Notice as Notice
from .reading.folders import SAMPLES as SAMPLES
from .reading.sources import Reading as Reading
from .schemas.reviews import ReviewFile as ReviewFile
