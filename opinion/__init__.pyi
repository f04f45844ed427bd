from .estimator import OpinionClassifier as OpinionClassifier
from .evaluation import Evaluation as Evaluation
from .evaluation import evaluate as evaluate
from .model import Model as Model
from .pipeline.training import train as train
from .pipeline.training import update as update
from .web.report import report as report
