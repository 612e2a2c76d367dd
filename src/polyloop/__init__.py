"""Predict a polymer's properties from its repeat unit.

The public names are listed in `__init__.pyi`. Each is imported at its first use, since
scikit-learn alone takes longer to import than a prediction takes.
"""

import lazy_loader

__version__ = "0.6.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
