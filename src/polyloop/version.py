"""The version of polyloop."""

__version__ = "0.6.0"
