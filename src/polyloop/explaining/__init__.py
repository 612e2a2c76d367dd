"""Explain a model's predictions in terms of chemical groups."""
