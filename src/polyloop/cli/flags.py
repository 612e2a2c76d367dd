"""Messages name options as Python does, and this module rewrites them as command-line flags."""

import re

from polyloop.options import respell

_FLAGS = {"conditions": "condition", "from_model": "from", "n_jobs": "jobs"}


def with_flags(message: str) -> str:
    """Replace the Python keywords and functions in a message by flags and commands.

    >>> with_flags('Say `decimal="comma"` or `conditions={"Mn": 5}` to `polyloop.train`.')
    'Say --decimal comma or --condition "Mn=5" to `polyloop train`.'
    """
    return respell(message, _flag).replace("`polyloop.", "`polyloop ")


def _flag(name: str, value: str) -> str:
    """Write one keyword and its value as a flag."""
    value = re.sub(r'^\{"(.*)": (.*)\}$', r'"\1=\2"', value)
    return f"--{_FLAGS.get(name, name).replace('_', '-')} {value}".strip()
