"""Pydantic models of the requests of the HTTP API.

Their docstrings and the descriptions of their fields appear in `/openapi.json`.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from polyloop.designing.stock import MAX_STOCK
from polyloop.polymer.chemistry.smiles import MAX_CHARACTERS
from polyloop.screening.report import MAX_LISTED
from polyloop.tables.solvents import MAX_SOLVENTS

MAX_POLYMERS = 1_000
MAX_PICTURES = 12

Text = Annotated[str, Field(max_length=MAX_CHARACTERS, examples=["polystyrene", "*CC(*)Cl"])]
Word = Annotated[str, Field(max_length=200)]
Molecule = Annotated[str, Field(max_length=3_000)]  # or any other condition, as text
Words = Annotated[tuple[Word, ...], Field(max_length=200)]
Conditions = Annotated[dict[Word, Molecule | float], Field(max_length=100)]
IDENTIFIER = "[0-9a-f]{16}"  # of a model or a download
MODEL_PATTERN = f"^({IDENTIFIER})?$"  # empty for the models that the server was started with
Confidence = Annotated[float, Field(ge=0.01, le=0.999)]


class StrictModel(BaseModel):
    """No request may have an unknown field."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class BaseRequest(StrictModel):
    """A request for predictions may give values of the models' conditions."""

    conditions: Conditions = Field({}, description="values by name")


class IntervalRequest(BaseRequest):
    """A request for predictions may also set the confidence level of their intervals."""

    confidence: Confidence = 0.9


class PredictRequest(IntervalRequest):
    """This request asks for every property of some polymers."""

    polymers: list[Text] = Field(min_length=1, max_length=MAX_POLYMERS)
    pictures: bool = Field(False, description=f"draw the first {MAX_PICTURES} as SVG")
    monomers: bool = Field(False, description="polymerize a SMILES that has no ends")


class ExplainRequest(BaseRequest):
    """This request asks for the group contributions to one property of one polymer."""

    polymer: Text
    property: Word | None = Field(None, description="the property; by default the first")


class MixRequest(IntervalRequest):
    """This request asks for the properties of two units' copolymers at each composition."""

    first: Text
    second: Text
    architecture: Literal["random", "block"] = "random"


class SolubilityRequest(IntervalRequest):
    """This request asks for χ, and the chance that a polymer dissolves, in some solvents."""

    polymer: Text
    solvents: list[Molecule] = Field(min_length=1, max_length=MAX_SOLVENTS, examples=[["THF"]])


class ReadFields(BaseModel):
    """The options for reading a table. An empty text means that an option is not set."""

    model_config = ConfigDict(extra="forbid")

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
        return self.model_dump(include=set(ReadFields.model_fields), exclude_defaults=True) | {
            "polymer_column": list(filter(None, self.polymer_column)),
            "fraction_column": list(filter(None, self.fraction_column)),
            "header_row": int(self.header_row) if self.header_row else None,
        }


class TableFields(ReadFields):
    """What to write for a table, and how to read it."""

    format: Literal["xlsx", "csv", "parquet"] = "xlsx"
    target: Words = ()


class TableQuery(TableFields):
    """The query parameters of `/api/table`."""

    model: str = Field("", pattern=MODEL_PATTERN)


class TableJob(TableFields):
    """The options for predicting for a table. `conditions` hold for all of its rows."""

    conditions: Conditions = Field({})


class ColumnFields(ReadFields):
    """How to read a table of measurements, and which of its columns to learn from."""

    target: Words = ()
    feature_column: Words = ()
    molecule_column: Words = ()

    def keywords(self) -> dict[str, Any]:
        """Return its own options, as keywords of `polyloop.train`."""
        columns = self.model_dump(include={"target", "feature_column", "molecule_column"})
        return self.read_options() | columns


class ReadJob(ColumnFields):
    """The options for showing how a table is read."""

    guess_targets: bool = Field(False, description="if none is named, take the likely ones")
    to_predict: bool = Field(
        False, description="take the columns of the models' conditions as such"
    )


class TrainJob(ColumnFields):
    """The options for training a model."""

    name: Word = Field("", description="for the model; by default that of the file")
    from_model: Literal["builtin", "none"] = "builtin"


class GoalFields(BaseModel):
    """The rules, the goals and the monomers of a design or of the next experiments."""

    model_config = ReadFields.model_config

    where: Words = ()
    maximize: Words = ()
    minimize: Words = ()
    stock: tuple[Molecule, ...] = Field((), max_length=MAX_STOCK, description="monomers or sets")
    max_monomers: int = 3
    count: int = Field(10, ge=1, le=MAX_LISTED, description="how many rows to return")
    conditions: Conditions = Field({})

    def goals(self) -> dict[str, Any]:
        """Return the keywords that `polyloop.design` and `polyloop.suggest` share."""
        return self.model_dump(include=set(GoalFields.model_fields) - {"stock", "count"})


class SuggestJob(ColumnFields, GoalFields):
    """The options for choosing the next experiments."""

    with_models: bool = Field(False, description="let rules and goals name the models' properties")


class RenameRequest(StrictModel):
    """This request gives a model another name."""

    name: Word = Field(pattern=r"\S")
