"""Pydantic models of the requests and responses of the HTTP API.

Their docstrings and the descriptions of their fields appear in `/openapi.json`.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from polyloop.polymer.chemistry.smiles import MAX_CHARACTERS
from polyloop.tables.solvents import MAX_SOLVENTS

MAX_POLYMERS = 1_000
MAX_PICTURES = 12

Text = Annotated[str, Field(max_length=MAX_CHARACTERS, examples=["polystyrene", "*CC(*)Cl"])]
Word = Annotated[str, Field(max_length=200)]
Molecule = Annotated[str, Field(max_length=3_000)]  # or any other condition, as text
Confidence = Annotated[float, Field(ge=0.01, le=0.999)]


class BaseRequest(BaseModel):
    """Every JSON request may give values of the models' conditions, and no unknown field."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    conditions: dict[Word, Molecule | float] = Field(
        {}, max_length=100, description="values by name"
    )


class IntervalRequest(BaseRequest):
    """A request for predictions may also set the confidence level of their intervals."""

    confidence: Confidence = 0.9


class PredictRequest(IntervalRequest):
    """This request asks for every property of some polymers."""

    polymers: list[Text] = Field(min_length=1, max_length=MAX_POLYMERS)
    pictures: bool = Field(False, description=f"draw the first {MAX_PICTURES} as SVG")


class ExplainRequest(BaseRequest):
    """This request asks for the group contributions to one property of one polymer."""

    polymer: Text
    property: Word | None = Field(None, description="the property; by default the first")


class MixRequest(IntervalRequest):
    """This request asks for the properties of two units' copolymers at each composition."""

    first: Text
    second: Text
    architecture: Literal["random", "block"] = "random"


class SolubilityRequest(BaseModel):
    """This request asks for χ, and the chance that a polymer dissolves, in some solvents."""

    model_config = BaseRequest.model_config

    polymer: Text
    solvents: list[Molecule] = Field(min_length=1, max_length=MAX_SOLVENTS, examples=[["THF"]])
    confidence: Confidence = 0.9


class TableQuery(BaseModel):
    """The query parameters of `/api/table`: what to write, and how to read the upload.

    The page's form sends every field, so an empty text means that an option is not set.
    """

    model_config = ConfigDict(extra="forbid")

    format: Literal["xlsx", "csv", "parquet"] = "xlsx"
    target: tuple[Word, ...] = Field((), max_length=200)
    polymer_column: tuple[Word, ...] = Field((), max_length=50)
    fraction_column: tuple[Word, ...] = Field((), max_length=50)
    sheet: Word = ""
    encoding: Word = ""
    header_row: str = Field("", pattern=r"^[0-9]{0,6}$")
    decimal: Literal["", "point", "comma"] = ""
    shares: Literal["", "percent", "fractions"] = ""
    weight_fractions: bool = False
    architecture: Word = ""
    implicit_ends: bool = False
    monomers: bool = False
    mechanism: Word = ""
    strict: bool = False

    def read_options(self) -> dict[str, Any]:
        """Return the options that are set, as keywords for `ReadOptions`."""
        return self.model_dump(exclude={"format", "target"}, exclude_defaults=True) | {
            "polymer_column": list(filter(None, self.polymer_column)),
            "fraction_column": list(filter(None, self.fraction_column)),
            "header_row": int(self.header_row) if self.header_row else None,
        }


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


class ExplainResponse(BaseModel):
    """This response divides a prediction among the polymer's groups, and draws them as SVG."""

    property: str
    value: float
    baseline: float = Field(description="the training mean; the contributions add up to the rest")
    unit: str = Field(description="empty for a logarithm or a probability")
    width: float | None = Field(description="that of the prediction's interval, for rounding")
    summary: str
    groups: list[GroupContribution]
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


class ConditionInfo(BaseModel):
    """This describes a condition: a category's `levels`, and the values `known` from training."""

    levels: list[str]
    known: str
    is_molecule: bool = Field(description="whether it takes a small molecule's name or SMILES")
    may_be_empty: bool


class ModelsResponse(BaseModel):
    """This response describes the models that the server answers with."""

    properties: dict[str, PropertyInfo]
    solubility: dict[str, PropertyInfo] = Field(description="those of `/api/solubility`")
    conditions: dict[str, ConditionInfo]
    cards: dict[str, list[tuple[str, str]]] = Field(description="each model, in words")
    names: list[str] = Field(description="polymers and monomers that are known by name")
    molecules: list[str] = Field(description="solvents, salts and plasticizers known by name")


class ErrorResponse(BaseModel):
    """This response says why a request was refused."""

    detail: str
    field: str | None = Field(None, description="the part of the request that is at fault")
