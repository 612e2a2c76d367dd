"""The version of polyloop."""

__version__ = "0.9.0"
