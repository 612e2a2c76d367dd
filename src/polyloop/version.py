"""The version of polyloop."""

__version__ = "0.8.0"
