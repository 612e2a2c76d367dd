"""A model in words."""

from polyloop.data.targets import Target
from polyloop.models.predictor import Predictor
from polyloop.models.scores import Scores

_LOGARITHM = ", as its logarithm"
_GAPS = "; may be left empty"
_NO_BETTER = "; the model is no better than that"
_NEW = {
    "conditions": "for known polymers under new conditions",
    "sources": "for another source's polymers",
}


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
        spread = f"mean {target.mean:.4g}, standard deviation {target.scale:.4g}"
        spread += f" in log10{unit and ' of'}{unit}" if target.logarithmic else unit
        if target.classes:
            spread = ", ".join(map("{} {:.0%}".format, target.classes, target.shares, strict=True))
        elif target.transform.low is not None:
            spread += f"; {target.transform}"
        meaning = f"{stated.label}, {stated.origin}; " * bool(stated.basis)
        lines.append(("target", f"{target.name}: {meaning}{target.count:,} values, {spread}"))
        if target.name in model.scores:
            lines.append(("", error_in_words(model, target)))
    lines += [
        (
            each.role,
            f"{each.name}: {each.known}{_LOGARITHM * each.logarithmic}{_GAPS * bool(each.gaps)}",
        )
        for each in model.conditions
    ]
    lines.append(("names", ", ".join(model.names)))
    if source := model.source:
        names = ", ".join(target.name for target in source.targets)
        lines.append(("starts from", f"a model of {names} ({source.method})"))
    lines += [("prior", f"the built-in model; {line}") for line in prior_in_words(model)]
    facts = {"table" if name == "data" else name: text for name, text in model.provenance.items()}
    lines += [(name.replace("_", " "), str(value)) for name, value in facts.items()]
    held = "holds training structures and their values" if model.holds_structures else "none held"
    return [line for line in [*lines, ("structures", held)] if line[1]]


def prior_in_words(model: Predictor) -> list[str]:
    """State, for each target that a prior helps, its weight and the property that counts most."""
    if not (model.prior and model.prior_model):
        return []
    prior, known = model.prior, model.prior_model.targets
    outputs = (own.start + int(prior.weights[own].argmax()) for own in model.outputs)
    return [
        f"{target.name} gives it a weight of {prior.weights[n]:.0%}, "
        f"and follows its {known[abs(prior.slopes[:, n]).argmax()].name} most"
        for target, n in zip(model.targets, outputs, strict=True)
        if prior.weights[n]
    ]


def error_in_words(model: Predictor, target: Target) -> str:
    """State a model's own estimate of its error for one target."""
    scores, unit = dict(model.scores[target.name]), model.property_of(target).unit
    if not scores["n"]:
        return "too few different polymers or conditions to estimate the error"
    unit = " in log10" if target.logarithmic else f" {unit}" * bool(unit)
    found = "estimated " if scores.get("is_derived") else "held-out "
    found += _of_classes(scores) if target.classes else _of_numbers(scores, unit)
    if (kind := scores.get("held_out", "polymers")) != "polymers":
        found += f"; that is {_NEW.get(kind, f'for new {kind}')}"
    others = [
        (f"{each['accuracy']:.0%}" if target.classes else f"{each['rmse']:.3g}{unit}")
        + f" {_NEW.get(kind, f'for new {kind}')}"
        for kind, each in scores.get("also", {}).items()
        if each["n"]
    ]
    return found + f"; about {', '.join(others)}" * bool(others)


def _of_numbers(scores: Scores, unit: str) -> str:
    fit = "" if scores["r2"] is None else f"R² {scores['r2']:.2f}, "
    verdict = _NO_BETTER * (scores["rmse"] >= scores["baseline_rmse"])
    if "coverage" in scores:
        verdict += f"; 90% intervals cover {scores['coverage']:.0%}"
    if "cluster_coverage" in scores:
        verdict += f", and {scores['cluster_coverage']:.0%} on held-out clusters"
    return (
        f"RMSE {scores['rmse']:.3g}{unit} ({fit}{scores['n']:,} values), "
        f"against {scores['baseline_rmse']:.3g}{unit} for predicting the mean{verdict}"
    )


def _of_classes(scores: Scores) -> str:
    area = "" if scores["auc"] is None else f"AUC {scores['auc']:.2f}, "
    verdict = _NO_BETTER * (scores["log_loss"] >= scores["baseline_log_loss"])
    return (
        f"accuracy {scores['accuracy']:.0%} ({area}{scores['n']:,} values), against "
        f"{scores['baseline_accuracy']:.0%} for predicting the commonest class{verdict}"
    )
