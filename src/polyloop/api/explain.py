"""Explaining one prediction, or a model as a whole."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from polyloop.api.keywords import Polymers, ReadKeywords, public
from polyloop.api.model import Models, model_set
from polyloop.explaining.explain import examples, explain_polymer, group_effects
from polyloop.explaining.explanation import Explanation
from polyloop.polymer.polymer import Polymer, PolymerLike

if TYPE_CHECKING:
    import pandas as pd


@public
def explain(
    polymer: PolymerLike,
    model: Models = None,
    target: str | None = None,
    conditions: Mapping[str, Any] | None = None,
    *,
    implicit_ends: bool = False,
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

    Returns
    -------
    Explanation

    Examples
    --------
    >>> found = explain("nylon 6", target="tg")
    >>> found.groups.set_index("group").contribution.gt(0).to_dict()["amide"]
    True
    >>> round(found.value - found.baseline - found.groups.contribution.sum(), 6) == 0
    np.True_
    """
    given = Polymer(polymer, implicit_ends=implicit_ends)
    return explain_polymer(given, model_set(model), target, conditions)


@public
def explain_model(
    model: Models = None,
    target: str | None = None,
    over: Polymers | None = None,
    *,
    conditions: Mapping[str, Any] | None = None,
    n_jobs: int | None = -1,
    **reading: Unpack[ReadKeywords],
) -> "pd.DataFrame":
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
    owner, place, _ = model_set(model).choose(target)
    polymers = examples(owner, place, over, reading)
    return group_effects(owner, place, polymers, conditions, n_jobs).to_frame()
