"""Saying why some monomers of a stock are in no recipe."""

from collections.abc import Collection

from polyloop.designing.space import RecipeSpace
from polyloop.errors import PolyloopError, PolymerError, shorten
from polyloop.runtime.progress import log

_MAX_NAMED = 5


def check_unused(space: RecipeSpace, used: Collection[int], remedy: str = "") -> None:
    """Warn of the monomers that are not `used`, and refuse a stock of which none is."""
    unused = [member for member in (*space.required, *space.optional) if member not in used]
    causes = dict.fromkeys(_cause(space, member, remedy) for member in unused[:_MAX_NAMED])
    said = "; ".join(causes) + "; and more" * (len(unused) > _MAX_NAMED)
    if not used:
        raise PolyloopError(f"These monomers give no recipe: {said or 'each has a share of 0'}.")
    if unused:
        log.warning("Monomers that are in no recipe (%s): %s.", len(unused), said)


def _cause(space: RecipeSpace, member: int, remedy: str) -> str:
    own = {*space.required, member}
    if not any(space.can_make(tuple(sorted({*own, other}))) for other in (member, *space.optional)):
        try:
            space.chemistry(tuple(sorted(own)))
        except PolymerError as error:
            return str(error).rstrip(".")
    name = shorten(space.stock.items[member].name)
    return f"{name} fits none within the limits on shares, `max_monomers`{remedy} and the model"
