"""The version of polyloop."""

__version__ = "0.10.0"
