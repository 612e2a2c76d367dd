"""What a model's maker says of it."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from polyloop.errors import PolyloopError
from polyloop.runtime.files import PathLike


@dataclass(frozen=True)
class Property:
    """What one target means."""

    label: str = ""
    unit: str = ""
    basis: str = ""  # what its values stand for: measurement, DFT or molecular dynamics

    @property
    def origin(self) -> str:
        """Say that a value is a prediction, and from what kind of data; "" if that is not known."""
        return self.basis and f"predicted from {self.basis}{'s' * (self.basis == 'measurement')}"


@dataclass(frozen=True)
class Predicted(Property):
    """A property as one model predicts it: as some classes, or as a number on its scale."""

    classes: tuple[str, ...] = ()
    logarithmic: bool = False
    model: str = ""  # the name on that model's card
    is_temperature: bool = False  # and no difference of two, so it can be shown in °C


@dataclass(frozen=True)
class Card:
    """A model's description, data, credit, terms and weaknesses, in its maker's words."""

    about: str = ""
    data: str = ""
    credit: str = ""
    terms: str = ""
    weaknesses: str = ""
    properties: Mapping[str, Property] = field(default_factory=dict)  # by target
    name: str = ""  # by which its predictions lead to it
    replaces: str = ""  # the name of a model whose properties give way to its own of the same name

    @classmethod
    def of(cls, stated: Mapping[str, Any]) -> Card:
        """Make a card from a mapping. Raise TypeError if that is no card."""
        texts = dict(stated)
        listed = {name: dict(each) for name, each in dict(texts.pop("properties", {})).items()}
        if not all(isinstance(v, str) for each in (texts, *listed.values()) for v in each.values()):
            raise TypeError("a card's entries must be text")
        return cls(**texts, properties={name: Property(**each) for name, each in listed.items()})

    @classmethod
    def read(cls, path: PathLike) -> Card:
        """Read a card from a TOML file."""
        try:
            with open(path, "rb") as stream:
                return cls.of(tomllib.load(stream))
        except (OSError, ValueError, TypeError) as error:
            cause = str(error).split("__init__() ")[-1].replace("keyword argument", "key")
            raise PolyloopError(f"Cannot read the card {path}: {cause}.") from None
