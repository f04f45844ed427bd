from .estimator import OpinionClassifier as OpinionClassifier
from .evaluation import Evaluation as Evaluation
from .evaluation import evaluate as evaluate
from .model import Model as Model
from .reporting import report as report
from .training import train as train
from .training import update as update
