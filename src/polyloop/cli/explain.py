"""The `polyloop explain` command shows which groups raise and lower a property."""

import json
from argparse import ArgumentParser
from typing import Any

from polyloop.api.explain import explain
from polyloop.api.model import model_set
from polyloop.cli.arguments import add_conditions, add_models, add_reading
from polyloop.cli.terminal import draw
from polyloop.errors import PolyloopError
from polyloop.explaining.descriptors import rank_rows
from polyloop.explaining.explain import examples, group_effects, subject_of
from polyloop.explaining.explanation import Explanation, check_picture
from polyloop.polymer.notation.composition import with_words
from polyloop.runtime.files import check_destination
from polyloop.runtime.progress import log


def configure(parser: ArgumentParser) -> None:
    """Add the arguments of `polyloop explain` to its parser."""
    add = parser.add_argument
    add(
        "polymer", nargs="?", metavar="POLYMER", help="with none, the model as a whole is explained"
    )
    add("-t", "--target", metavar="PROPERTY", help="default: the first")
    add("-o", "--output", metavar="OUT", help="save the picture (.svg or .png)")
    add("--over", metavar="TABLE", help="the polymers on which to explain a model")
    add("--json", dest="as_json", action="store_true", help="print JSON")
    add_models(parser)
    add_conditions(parser)
    add_reading(parser)


def run(
    polymer: str | None = None,
    model: list[str] | None = None,
    target: str | None = None,
    output: str | None = None,
    over: str | None = None,
    as_json: bool = False,
    **options: Any,
) -> None:
    """Explain the prediction for `polymer`, or the model as a whole if there is no polymer."""
    if polymer is None:
        if output is not None:
            raise PolyloopError("A picture is of one polymer; name it.")
        _explain_model(model, target, over, as_json, options)
        return
    if over is not None:
        raise PolyloopError("--over is for a model as a whole; leave out the polymer.")
    if output is not None:
        check_picture(output)
        check_destination(output, model or ())
    if mechanism := options.get("mechanism"):
        polymer = with_words(polymer, mechanism)
    reading = {k: options[k] for k in ("implicit_ends", "monomers", "names") if k in options}
    found = explain(polymer, model, target, options.get("conditions"), **reading)
    _print_explanation(found, as_json)
    if output is not None:
        found.save(output)
        log.info("Saved the picture to %s.", output)


def _print_explanation(found: Explanation, as_json: bool) -> None:
    """Print one explanation as JSON, or as a sentence and tables of its groups and changes."""
    if as_json:
        facts = {"target": found.target, "unit": found.stated.unit, "value": found.value}
        facts |= {"baseline": found.baseline, "groups": found.rows(), "changes": found.change_rows}
        print(json.dumps(facts, indent=2))
        return
    print(found.summary(), end="\n\n")
    rows = (
        (r["group"], r["place"], f"{r['share']:.0%}", found.amount(r["contribution"], "+"))
        for r in found.rows()
    )
    draw(["group", "place", "of the atoms", "contribution"], rows)
    changes = [
        (
            r["change"] + " (out of domain)" * (not r["in_domain"]),
            r["polymer"],
            found.amount(r["difference"], "+"),
        )
        for r in found.change_rows
    ]
    if changes:
        print()
        draw(["small change", "gives", "difference"], changes)


def _explain_model(
    given: list[str] | None,
    target: str | None,
    over: str | None,
    as_json: bool,
    options: dict[str, Any],
) -> None:
    """Print the effect of each group and, for a network, its leading learned descriptors."""
    subject, name = subject_of(model_set(given), target)
    model, place, stated = subject.model, subject.place, subject.stated
    conditions, n_jobs = options.get("conditions"), options.get("n_jobs", -1)
    polymers = examples(subject, over, options)
    tables = {"groups": group_effects(subject, polymers, conditions, n_jobs)}
    homopolymers = [each for each in polymers if each.structure.unit_smiles]
    if model.learner.descriptor_weights is not None and len(homopolymers) > 2:
        ranked = rank_rows(homopolymers, model, 3, {"conditions": conditions, "n_jobs": n_jobs})
        own = [n for n, each in enumerate(ranked["target"]) if each == model.targets[place].name]
        tables["descriptors"] = ranked.take(own)
    if as_json:
        found = {k: t.to_frame().to_dict("records") for k, t in tables.items()}
        print(json.dumps({"target": name, **found}, indent=2))
        return
    unit = f" ({stated.unit})" * bool(stated.unit)
    titles = {
        "groups": f"How far a chain of each group would take {stated.label} from the mean{unit}",
        "descriptors": "The weightiest learned descriptors, and RDKit's that are most like them",
    }
    for key, table in tables.items():
        print(titles[key], end="\n\n")
        draw(table.header, zip(*table.columns, strict=True))
        print()
