"""Saying in words how a polymer's text was read."""

from polyloop.polymer.polymer import Polymer

_LISTED = 6  # units whose shares are given


def how_read(polymer: Polymer, text: str) -> str:
    """Describe the kind, the composition and the length of the chain that `text` gave.

    >>> how_read(Polymer(text := "70% PS + 30% PAN"), text)
    'A random copolymer of 2 units, with 70 and 30 mol %. It is taken as a long chain.'
    """
    structure, fractions = polymer.structure, polymer.chain.fractions
    kind = f"{structure.architecture_words} {structure.kind}".strip()
    said = f"A{'n' * kind.startswith('a')} {kind}"
    if len(fractions) > 1:
        *others, last = (f"{100 * each:.3g}" for each in fractions)
        said += f" of {len(fractions)} units"
        said += f", with {', '.join(others)} and {last} mol %" * (len(fractions) <= _LISTED)
        said += " (converted from shares by weight)" * ("wt" in text.lower())
    elif structure.kind == "homopolymer":
        said = "A chain of one repeat unit"
    if length := polymer.degree_of_polymerization:
        return f"{said}. It is {length:.4g} units long."
    return f"{said}. It is taken as a long chain."
