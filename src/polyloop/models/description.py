"""A model in words."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polyloop.models.predictor import Model

_LOGARITHM = ", as its logarithm"


def describe(model: "Model") -> list[tuple[str, str]]:
    lines = [(name, text) for name, text in vars(model.card).items() if isinstance(text, str)]
    settings = ", ".join(f"{name} {value}" for name, value in vars(model.learner.settings).items())
    lines += [("method", model.method), ("settings", settings.replace("_", " "))]
    for target in model.targets:
        stated = model.property_of(target)
        unit = f" {stated.unit}" * bool(stated.unit) + " per heavy atom" * target.per_unit
        spread = f"mean {target.mean:.4g}, standard deviation {target.scale:.4g}{unit}"
        meaning = f"{stated.label}, by {stated.basis}; " * bool(stated.basis)
        lines.append(("target", f"{target.name}: {meaning}{target.count:,} values, {spread}"))
        if target.name in model.scores:
            lines.append(("", model.error_in_words(target)))
    lines += [
        ("condition", f"{each.name}: {each.known}{_LOGARITHM * each.logarithmic}")
        for each in model.conditions
    ]
    if model.transfer:
        source = model.transfer.source
        names = ", ".join(target.name for target in source.targets)
        lines.append(("starts from", f"a model of {names} ({source.method})"))
    facts = {"table" if name == "data" else name: text for name, text in model.provenance.items()}
    lines += [(name.replace("_", " "), str(value)) for name, value in facts.items()]
    held = "holds training structures and their values" if model.holds_structures else "none held"
    return [line for line in [*lines, ("structures", held)] if line[1]]
