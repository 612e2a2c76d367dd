"""This package explains a model's predictions in terms of chemical groups."""
