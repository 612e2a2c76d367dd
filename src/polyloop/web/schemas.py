"""What the API takes and gives."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from polyloop.polymer.chemistry.smiles import MAX_CHARACTERS

MAX_POLYMERS = 1_000
MAX_PICTURES = 12

Text = Annotated[str, Field(max_length=MAX_CHARACTERS, examples=["polystyrene", "*CC(*)Cl"])]
Word = Annotated[str, Field(max_length=200)]


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    conditions: dict[Word, Word | float] = Field({}, max_length=100, description="by name")


class Asking(Question):
    confidence: float = Field(0.9, ge=0.01, le=0.999)


class Predicting(Asking):
    polymers: list[Text] = Field(min_length=1, max_length=MAX_POLYMERS)
    pictures: bool = Field(False, description=f"draw the first {MAX_PICTURES} as SVG")


class Explaining(Question):
    polymer: Text
    property: Word | None = Field(None, description="by default the first")


class Mixing(Asking):
    first: Text
    second: Text
    architecture: Literal["random", "block"] = "random"


class Value(BaseModel):
    value: float
    low: float | None
    high: float | None
    in_domain: bool | None
    reason: str = Field(description="why it is out of the domain")


class Answer(BaseModel):
    polymer: str
    error: str = Field(description="empty for a polymer that got a prediction")
    assumed: list[str] = Field(description="what reading the text took for granted")
    properties: dict[str, Value]
    picture: str | None = None


class Answers(BaseModel):
    results: list[Answer]


class Mixtures(Answers):
    fractions: list[float] = Field(description="the mole fraction of the second unit in each")


class GroupPart(BaseModel):
    group: str
    place: Literal["backbone", "side"]
    share: float = Field(description="of the heavy atoms")
    contribution: float


class Explained(BaseModel):
    property: str
    value: float
    baseline: float = Field(description="the training mean; the contributions add up to the rest")
    summary: str
    groups: list[GroupPart]
    picture: str


class PropertyCard(BaseModel):
    label: str
    unit: str
    basis: str


class ConditionCard(BaseModel):
    levels: list[str]
    known: str


class Served(BaseModel):
    properties: dict[str, PropertyCard]
    conditions: dict[str, ConditionCard]
    cards: dict[str, list[tuple[str, str]]] = Field(description="each model, in words")
    names: list[str] = Field(description="polymers that are known by name")


class Refusal(BaseModel):
    detail: str
    field: str | None = Field(None, description="the part of the request that is at fault")
