"""Pydantic models of the responses of the HTTP API.

Their docstrings and the descriptions of their fields appear in `/openapi.json`.
"""

from typing import Literal

from pydantic import BaseModel, Field


class PropertyPrediction(BaseModel):
    """This is the prediction of one property, with its interval or its probabilities."""

    value: float | str = Field(description="a number, or the likeliest class")
    low: float | None
    high: float | None
    in_domain: bool | None
    reason: str = Field(description="why it is out of the domain")
    probabilities: dict[str, float] = Field({}, description="by class; none for a number")


class PolymerResult(BaseModel):
    """This holds one polymer's predictions by property, or the error that prevented them."""

    polymer: str
    error: str = Field(description="empty for a polymer that got a prediction")
    assumed: list[str] = Field(description="what reading the text took for granted")
    units: str = Field(description="the repeat units, if they were built from monomers or by rules")
    properties: dict[str, PropertyPrediction]
    picture: str | None = None
    read_as: str | None = Field(None, description="with a picture: the chain in words")
    portable: str | None = Field(None, description="with a picture: a text that needs no options")
    has_marks: bool = Field(False, description="whether the picture marks unseen groups")


class PredictResponse(BaseModel):
    """This response has a result for each polymer, in the order of the request."""

    results: list[PolymerResult]


class MixResponse(PredictResponse):
    """This response has a result for each composition of the copolymer."""

    fractions: list[float] = Field(description="the mole fraction of the second unit in each")


class GroupContribution(BaseModel):
    """This is what one kind of chemical group adds to a property, in the property's unit."""

    group: str
    place: Literal["backbone", "side"]
    share: float = Field(description="its share of the heavy atoms")
    contribution: float


class SmallChange(BaseModel):
    """This is a small change of structure, and the prediction for the polymer that it gives."""

    change: str
    polymer: str
    value: float
    difference: float
    in_domain: bool


class ExplainResponse(BaseModel):
    """This response divides a prediction among the polymer's groups, and draws them as SVG."""

    property: str
    value: float
    baseline: float = Field(description="the training mean; the contributions add up to the rest")
    unit: str = Field(description="empty for a logarithm or a probability")
    width: float | None = Field(description="that of the prediction's interval, for rounding")
    summary: str
    groups: list[GroupContribution]
    changes: list[SmallChange] = Field(description="those that raise and lower it most")
    picture: str


class PropertyInfo(BaseModel):
    """This describes a property. Its `basis` is the source of its data, such as DFT."""

    label: str
    unit: str
    basis: str
    origin: str = Field(description="says in words that it is predicted, and from what")
    model: str = Field(description="the name on its model's card, which has the terms")
    classes: list[str] = Field(description="none for a number")
    logarithmic: bool = Field(description="whether it is learned as its logarithm")
    group: str = Field(description="a heading for related properties")


class ConditionInfo(BaseModel):
    """This describes a condition: a category's `levels`, and the values `known` from training."""

    levels: list[str]
    known: str
    is_molecule: bool = Field(description="whether it takes a small molecule's name or SMILES")
    may_be_empty: bool


class KeptModel(BaseModel):
    """This describes a model in the workspace."""

    id: str = Field(description="by which a request names it")
    name: str
    trained: str = Field(description="the time, in ISO 8601")
    errors: list[str] = Field(description="each target's held-out error, in words")


class ModelsResponse(BaseModel):
    """This response describes the models that the server answers with."""

    properties: dict[str, PropertyInfo]
    solubility: dict[str, PropertyInfo] = Field(description="those of `/api/solubility`")
    conditions: dict[str, ConditionInfo]
    solvent_conditions: list[str] = Field(description="those that `/api/solubility` needs")
    titles: list[str] = Field(description="of the models that the server was started with")
    cards: dict[str, list[tuple[str, str]]] = Field(description="each model, in words")
    names: list[str] = Field(description="polymers and monomers that are known by name")
    molecules: list[str] = Field(description="solvents, salts and plasticizers known by name")
    sets: list[str] = Field(description="the shipped sets of monomers")
    workspace: list[KeptModel] = Field(description="the models that were trained on the page")
    may_train: bool = Field(description="and download, rename and delete")


class ErrorResponse(BaseModel):
    """This response says why a request was refused."""

    detail: str
    field: str | None = Field(None, description="the part of the request that is at fault")
