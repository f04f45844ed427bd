from .ads import Ads as Ads
from .base import Recommender as Recommender
from .cities import Cities as Cities
from .endorsing import endorsements as endorsements
from .orders import Orders as Orders
from .passions import Passions as Passions
from .venues import Venues as Venues
