"""A model in words."""

from polyloop.data.targets import Target
from polyloop.models.predictor import Predictor

_LOGARITHM = ", as its logarithm"


def describe(model: Predictor) -> list[tuple[str, str]]:
    """List the facts that `polyloop info` and the page show of a model, as titles and texts."""
    lines = [(name, text) for name, text in vars(model.card).items() if isinstance(text, str)]
    settings = ", ".join(
        f"{name} {value}" for name, value in model.learner.settings.options().items()
    )
    lines += [("method", model.method), ("settings", settings.replace("_", " "))]
    for target in model.targets:
        stated = model.property_of(target)
        unit = f" {stated.unit}" * bool(stated.unit) + " per heavy atom" * target.per_unit
        spread = f"mean {target.mean:.4g}, standard deviation {target.scale:.4g}{unit}"
        meaning = f"{stated.label}, by {stated.basis}; " * bool(stated.basis)
        lines.append(("target", f"{target.name}: {meaning}{target.count:,} values, {spread}"))
        if target.name in model.scores:
            lines.append(("", error_in_words(model, target)))
    lines += [
        ("condition", f"{each.name}: {each.known}{_LOGARITHM * each.logarithmic}")
        for each in model.conditions
    ]
    lines.append(("names", ", ".join(model.names)))
    if source := model.source:
        names = ", ".join(target.name for target in source.targets)
        lines.append(("starts from", f"a model of {names} ({source.method})"))
    facts = {"table" if name == "data" else name: text for name, text in model.provenance.items()}
    lines += [(name.replace("_", " "), str(value)) for name, value in facts.items()]
    held = "holds training structures and their values" if model.holds_structures else "none held"
    return [line for line in [*lines, ("structures", held)] if line[1]]


def error_in_words(model: Predictor, target: Target) -> str:
    """State a model's own estimate of its error for one target."""
    scores, unit = model.scores[target.name], model.property_of(target).unit
    if scores["rmse"] is None:
        return "too few different polymers to estimate the error"
    unit = f" {unit}" * bool(unit)
    fit = "" if scores["r2"] is None else f"R² {scores['r2']:.2f}, "
    verdict = "; the model is no better than that" * (scores["rmse"] >= scores["baseline_rmse"])
    kind = "estimated" if scores.get("is_derived") else "held-out"
    if "coverage" in scores:
        verdict += f"; 90% intervals cover {scores['coverage']:.0%}"
    if "cluster_coverage" in scores:
        verdict += f", and {scores['cluster_coverage']:.0%} on held-out clusters"
    return (
        f"{kind} RMSE {scores['rmse']:.3g}{unit} ({fit}{scores['n']:,} values), "
        f"against {scores['baseline_rmse']:.3g}{unit} for predicting the mean{verdict}"
    )
