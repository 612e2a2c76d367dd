"""scikit-learn estimators and transformers that take polymers."""
