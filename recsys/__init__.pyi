from .base import Recommender as Recommender
from .cities.endorsements import endorsements as endorsements
from .cities.passions import Passions as Passions
from .cities.recommender import Cities as Cities
from .events.ads import Ads as Ads
from .orders.recommender import Orders as Orders
from .venues.recommender import Venues as Venues
