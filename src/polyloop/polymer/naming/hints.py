"""What to tell a user whose name for a polymer or a monomer is unknown."""

from polyloop.polymer.naming import polymers
from polyloop.polymer.naming.compounds import monomer_spellings
from polyloop.polymer.naming.lab_names import LabNames
from polyloop.polymer.naming.lookup import is_installed
from polyloop.polymer.naming.polymer_names import LONGEST, inside_poly
from polyloop.polymer.naming.spelling import intended


def hint_for(name: str, own: LabNames) -> str:
    """Return the end of the message for an unknown name: a spelling to try, or what else to do."""
    if meant := polymers.suggest(name):
        return f"did you mean '{meant}'?"
    inner = inside_poly(name)
    if len(name) <= LONGEST and (meant := intended(inner or name, {**monomer_spellings(), **own})):
        return f"did you mean '{meant if inner is None else f'poly({meant})'}'?"
    extra = "" if is_installed() else "; polyloop's extra [names] knows many more monomers"
    return (
        "write its repeat unit, as in *CC(*)C, or its monomer, as in poly(C=CC), "
        f"or list it with `names`{extra}"
    )
