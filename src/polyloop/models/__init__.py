"""Learners, trained models and the model file."""
