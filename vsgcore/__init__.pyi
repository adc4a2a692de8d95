# The top-level names. Type checkers read this file, and so does the lazy loader.
from . import datasets as datasets
from .apps.reading.file import read_table as read_table
from .apps.series.forecaster import Forecaster as Forecaster
from .apps.trials.api import suggest as suggest
from .bayes.estimator import BayesianEnsembleRegressor as BayesianEnsembleRegressor
from .committee.estimator import EvolvedCommitteeRegressor as EvolvedCommitteeRegressor
from .networks.bagging import BaggedNetRegressor as BaggedNetRegressor
from .networks.boosting import BoostedNetRegressor as BoostedNetRegressor
from .networks.dvsg import DVSGRegressor as DVSGRegressor
from .networks.mlp import NetRegressor as NetRegressor
from .networks.ola import OLARegressor as OLARegressor
from .networks.vsg import VSGRegressor as VSGRegressor
from .table.augment import VirtualSamples as VirtualSamples
from .table.comparison import compare as compare
from .table.regressor import AugmentedRegressor as AugmentedRegressor
