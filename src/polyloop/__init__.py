"""Predict a polymer's properties from its repeat unit.

Each public name is imported at its first use, since scikit-learn alone takes longer to import than
a prediction takes.
"""

lazy from .api.design import design as design
lazy from .api.design import design_library as design_library
lazy from .api.distill import distill as distill
lazy from .api.evaluate import Evaluation as Evaluation
lazy from .api.evaluate import evaluate as evaluate
lazy from .api.explain import explain as explain
lazy from .api.explain import explain_model as explain_model
lazy from .api.explain import rank_descriptors as rank_descriptors
lazy from .api.featurize import featurize as featurize
lazy from .api.model import Model as Model
lazy from .api.model import load as load
lazy from .api.predict import predict as predict
lazy from .api.predict import predict_to_file as predict_to_file
lazy from .api.predict import screen as screen
lazy from .api.reading import canonicalize as canonicalize
lazy from .api.reading import inspect_table as inspect_table
lazy from .api.suggest import suggest as suggest
lazy from .api.train import train as train
lazy from .data.prediction import Posterior as Posterior
lazy from .datasets.catalogue import PublicDataset as PublicDataset
lazy from .datasets.catalogue import dataset as dataset
lazy from .errors import ModelFileError as ModelFileError
lazy from .errors import PolyloopError as PolyloopError
lazy from .errors import PolymerError as PolymerError
lazy from .errors import TableError as TableError
lazy from .estimators.classifiers import AutoClassifier as AutoClassifier
lazy from .estimators.classifiers import GPClassifier as GPClassifier
lazy from .estimators.regressors import AutoRegressor as AutoRegressor
lazy from .estimators.regressors import BoostingRegressor as BoostingRegressor
lazy from .estimators.regressors import ForestRegressor as ForestRegressor
lazy from .estimators.regressors import GPRegressor as GPRegressor
lazy from .estimators.regressors import LGBStackRegressor as LGBStackRegressor
lazy from .estimators.regressors import MPNNRegressor as MPNNRegressor
lazy from .estimators.splitter import PolymerSplit as PolymerSplit
lazy from .estimators.transformers import LearnedDescriptors as LearnedDescriptors
lazy from .estimators.transformers import MolecularFeatures as MolecularFeatures
lazy from .estimators.transformers import PeriodicFeatures as PeriodicFeatures
lazy from .explaining.explanation import Explanation as Explanation
lazy from .polymer.polymer import Polymer as Polymer
lazy from .tables.description import TableReading as TableReading
lazy from .version import __version__ as __version__

__all__ = [name for name in dir() if not name.startswith("_")]
