"""Explaining one prediction, a model as a whole, or its learned descriptors."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

lazy import pandas as pd

from polyloop.api.keywords import Polymers, ReadKeywords, public
from polyloop.api.model import ModelLike, Models, core_of, model_set
from polyloop.explaining.descriptors import rank_rows
from polyloop.explaining.explain import examples, explain_polymer, group_effects, subject_of
from polyloop.explaining.explanation import Explanation
from polyloop.polymer.notation.drawings import text_of
from polyloop.polymer.polymer import Polymer, PolymerLike
from polyloop.runtime.files import PathLike
from polyloop.tables.names_file import read_names
from polyloop.tables.reading import ReadOptions, say_assumptions, say_units


@public
def explain(
    polymer: PolymerLike,
    model: Models = None,
    target: str | None = None,
    conditions: Mapping[str, Any] | None = None,
    *,
    implicit_ends: bool = False,
    monomers: bool = False,
    names: PathLike | Mapping[str, str] | None = None,
) -> Explanation:
    """Show how a polymer's chemical groups move one property from the training mean.

    Parameters
    ----------
    polymer : str, Polymer or RDKit molecule
        It may have up to 300 heavy atoms.
    model : Model, path, name, or a list of them, optional
        By default all installed models answer, side by side.
    target : str, optional
        The property; by default the first.
    conditions : mapping, optional
        The values of the model's conditions, if it has any.
    implicit_ends : bool, default False
        Join a SMILES that has no `*` at its first and last main-chain atoms.
    monomers : bool, default False
        Polymerize a SMILES that has no `*`.
    names : path or mapping, optional
        A lab's own names, each with its monomer or polymer.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> found = explain("nylon 6", target="tg")
    >>> found.groups.set_index("group").contribution.sort_values().index.tolist()
    ['methylene', 'amide']
    >>> round(found.value - found.baseline - found.groups.contribution.sum(), 6) == 0
    np.True_
    """
    models = replace(model_set(model), own_names=read_names(names))
    given = Polymer(polymer, implicit_ends=implicit_ends, monomers=monomers, names=models.names)
    if not isinstance(polymer, Polymer):
        say_assumptions([text := text_of(polymer).strip()], set(), models.names)
        reading = ReadOptions(implicit_ends=implicit_ends, names=models.names)
        say_units(reading.built([text], {text: given}, monomers))
    return explain_polymer(given, models, target, conditions)


@public
def explain_model(
    model: Models = None,
    target: str | None = None,
    over: Polymers | None = None,
    *,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """List the groups that raise and lower a property, over a sample of polymers.

    Parameters
    ----------
    model : Model, path, name, or a list of them, optional
        By default all installed models answer, side by side.
    target : str, optional
        The property; by default the first.
    over : sequence of polymers, or table, optional
        The polymers to sample. By default they are the model's training polymers, or else those
        that are known by name.
    conditions : mapping, optional
        The values of the model's conditions, if it has any.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    pandas.DataFrame
        A row for each group. `effect` is how far from the training mean a chain made only of the
        group would lie, if it kept the value that it has among its real neighbours. `polymers`
        counts those that have it.

    Examples
    --------
    >>> effects = explain_model("builtin", "tg", ["PET", "PC", "PEEK", "PBT", "PEO"], n_jobs=1)
    >>> effects.group.tolist()[0]
    'benzene ring'
    """
    subject, _ = subject_of(model_set(model), target)
    polymers = examples(subject, over, reading)
    return group_effects(subject, polymers, conditions, n_jobs).to_frame()


@public
def rank_descriptors(
    polymers: Polymers,
    model: ModelLike,
    top: int = 5,
    *,
    representation: str = "canonical",
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **reading: Unpack[ReadKeywords],
) -> pd.DataFrame:
    """List a network's weightiest learned descriptors, with RDKit's that are most like each.

    Parameters
    ----------
    polymers : polymer, sequence of polymers, or table
        A polymer is a text, a `Polymer` or an RDKit molecule. A table is a path, the name of a data
        set, a data frame or a mapping of columns.
    model : Model, path or name
        A model that has a network.
    top : int, default 5
        The number of learned descriptors for each target, and of RDKit's for each of those.
    representation : {"canonical", "as-written"}, default "canonical"
        The molecule that stands in for the chain in RDKit's descriptors.
    conditions : mapping, optional
        Values of the model's conditions for all rows, such as `{"Mn": 50_000}`. The others are
        taken from the columns of their names.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    **reading
        How to read a table: `polymer_column`, `header_row` and the other `ReadKeywords`.

    Returns
    -------
    pandas.DataFrame
        A `feature`'s `weight` is how far one standard deviation of it, over `polymers`, moves the
        prediction, in standard deviations of the `target`. Its `correlation` with a `descriptor` is
        Pearson's.

    Examples
    --------
    >>> from polyloop import train
    >>> table = {"polymer": ["PE", "PP", "PVC", "PS", "PET"], "Tg": [195, 263, 354, 373, 345]}
    >>> rank_descriptors(table, train(table, "Tg", epochs=2), top=2).shape
    (4, 5)
    """
    return rank_rows(polymers, core_of(model), top, {**locals(), **reading}).to_frame()
