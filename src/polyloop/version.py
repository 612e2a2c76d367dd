"""The version of polyloop."""

__version__ = "0.7.0"
