"""Spelling the options that a message names as the command line does."""

import re

from polyloop.options import respell

_FLAGS = {"conditions": "condition", "from_model": "from", "n_jobs": "jobs"}


def with_flags(message: str) -> str:
    """Put flags and commands in the place of Python's names.

    >>> with_flags('Say `decimal="comma"` or `conditions={"Mn": 5}` to `polyloop.train`.')
    'Say --decimal comma or --condition "Mn=5" to `polyloop train`.'
    """
    return respell(message, _flag).replace("`polyloop.", "`polyloop ")


def _flag(name: str, value: str) -> str:
    value = re.sub(r'^\{"(.*)": (.*)\}$', r'"\1=\2"', value)
    return f"--{_FLAGS.get(name, name).replace('_', '-')} {value}".strip()
