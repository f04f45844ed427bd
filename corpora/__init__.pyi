from .errors import InputError as InputError
from .folders import SAMPLES as SAMPLES
from .reviews import ReviewFile as ReviewFile
from .sources import Reading as Reading
