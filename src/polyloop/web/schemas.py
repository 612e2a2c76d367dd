"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from polyloop.polymer.chemistry.smiles import MAX_CHARACTERS

MAX_POLYMERS = 1_000
MAX_PICTURES = 12

Text = Annotated[str, Field(max_length=MAX_CHARACTERS, examples=["polystyrene", "*CC(*)Cl"])]
Word = Annotated[str, Field(max_length=200)]


class BaseRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    conditions: dict[Word, Word | float] = Field({}, max_length=100, description="by name")


class IntervalRequest(BaseRequest):
    confidence: float = Field(0.9, ge=0.01, le=0.999)


class PredictRequest(IntervalRequest):
    polymers: list[Text] = Field(min_length=1, max_length=MAX_POLYMERS)
    pictures: bool = Field(False, description=f"draw the first {MAX_PICTURES} as SVG")


class ExplainRequest(BaseRequest):
    polymer: Text
    property: Word | None = Field(None, description="by default the first")


class MixRequest(IntervalRequest):
    first: Text
    second: Text
    architecture: Literal["random", "block"] = "random"


class TableQuery(BaseModel):
    """The query parameters of `/api/table`: the output's format, and how to read the upload.

    The page's form sends every field, so an empty text means that an option is not set.
    """

    format: Literal["xlsx", "csv", "parquet"] = "xlsx"
    polymer_column: tuple[Word, ...] = Field((), max_length=50)
    fraction_column: tuple[Word, ...] = Field((), max_length=50)
    sheet: Word = ""
    encoding: Word = ""
    header_row: str = Field("", pattern=r"^[0-9]{0,6}$")
    decimal: Literal["", "point", "comma"] = ""
    shares: Literal["", "percent", "fractions"] = ""
    implicit_ends: bool = False

    def read_options(self) -> dict[str, Any]:
        """Return the options that are set, as keywords for `ReadOptions`."""
        return self.model_dump(exclude={"format"}, exclude_defaults=True) | {
            "polymer_column": list(filter(None, self.polymer_column)),
            "fraction_column": list(filter(None, self.fraction_column)),
            "header_row": int(self.header_row) if self.header_row else None,
        }


class PropertyPrediction(BaseModel):
    value: float
    low: float | None
    high: float | None
    in_domain: bool | None
    reason: str = Field(description="why it is out of the domain")


class PolymerResult(BaseModel):
    polymer: str
    error: str = Field(description="empty for a polymer that got a prediction")
    assumed: list[str] = Field(description="what reading the text took for granted")
    properties: dict[str, PropertyPrediction]
    picture: str | None = None


class PredictResponse(BaseModel):
    results: list[PolymerResult]


class MixResponse(PredictResponse):
    fractions: list[float] = Field(description="the mole fraction of the second unit in each")


class GroupContribution(BaseModel):
    group: str
    place: Literal["backbone", "side"]
    share: float = Field(description="of the heavy atoms")
    contribution: float


class ExplainResponse(BaseModel):
    property: str
    value: float
    baseline: float = Field(description="the training mean; the contributions add up to the rest")
    summary: str
    groups: list[GroupContribution]
    picture: str


class PropertyInfo(BaseModel):
    label: str
    unit: str
    basis: str


class ConditionInfo(BaseModel):
    levels: list[str]
    known: str


class ModelsResponse(BaseModel):
    properties: dict[str, PropertyInfo]
    conditions: dict[str, ConditionInfo]
    cards: dict[str, list[tuple[str, str]]] = Field(description="each model, in words")
    names: list[str] = Field(description="polymers that are known by name")


class ErrorResponse(BaseModel):
    detail: str
    field: str | None = Field(None, description="the part of the request that is at fault")
