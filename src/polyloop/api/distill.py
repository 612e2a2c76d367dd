"""Making a model fast, and free of its training rows."""

from dataclasses import replace
from typing import cast

from polyloop.api.keywords import Polymers, public
from polyloop.api.model import Model, ModelLike, core_of
from polyloop.api.train import trainers_of
from polyloop.datasets.resolve import open_input
from polyloop.errors import PolyloopError
from polyloop.learners.student import StudentSettings
from polyloop.models.card import Card
from polyloop.models.description import error_in_words
from polyloop.models.distillation import distill_model
from polyloop.polymer.polymer import Polymer
from polyloop.runtime.files import PathLike
from polyloop.runtime.progress import Progress, log, reporting


@public
def distill(
    model: ModelLike,
    library: Polymers | None = None,
    *,
    examples: int | None = None,
    card: Card | PathLike | None = None,
    depth: int | None = None,
    width: int | None = None,
    hidden_layers: int | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int = 0,
    device: str = "auto",
    n_jobs: int | None = -1,
    progress: Progress | None = None,
) -> Model:
    """Make a fast model that predicts almost as `model` does, and holds none of its rows.

    A network learns what the teacher says of its training polymers, and of new ones that are made
    from their pieces.

    Parameters
    ----------
    model : Model or path
        The teacher. It must hold its training polymers.
    library : sequence of polymers, or table, optional
        Polymers like those that it will be asked about. Some of them join the examples.
    examples : int, optional
        The number of new polymers to teach with: by default 40 for each training row, but from
        5,000 to 50,000.
    card : path, optional
        A TOML file of units, credit and terms, for the new model to carry.
    depth, width, hidden_layers : int, optional
        A network's message-passing steps, its hidden units, and its layers after the readout. Each
        method has its own defaults.
    epochs, batch_size, learning_rate : optional
        A network's passes over the rows, the rows in one step, and the peak of its learning rate.
    seed : int, default 0
        The same seed gives the same result.
    device : str, default "auto"
        Where networks are trained: "cpu", "cuda" or "cuda:N". "auto" is CUDA if there is one.
    n_jobs : int, default -1
        The number of cores to use; -1 is all of them.
    progress : callable, optional
        Called as `progress(stage, done, total)` while the work goes on; `total` may be None. An
        exception that it raises cancels the work.

    Returns
    -------
    Model
        One network, with the teacher's domain and intervals.

    Examples
    --------
    >>> from polyloop import train
    >>> table = {"polymer": ["PE", "PP", "PVC", "PS", "PET"], "Tg": [195, 263, 354, 373, 345]}
    >>> distill(train(table, "Tg", "gp"), examples=100, epochs=2).holds_structures
    False
    """
    (trainer,), teacher = trainers_of(["distilled"], locals()), core_of(model)
    card = card if card is None or isinstance(card, Card) else Card.read(card)
    if card and (stray := set(card.properties) - {target.name for target in teacher.targets}):
        raise PolyloopError(f"The card describes '{stray.pop()}', which is no target.")

    def sample(count: int) -> list[Polymer]:
        if library is None:
            return []
        table, reading = open_input(library, {"names": teacher.names})
        if not (found := reading.sample(table, count, seed, teacher.homopolymers_only)):
            raise PolyloopError(f"{table.name} has no polymer that the model can take.")
        return found

    with reporting(progress):
        settings = cast(StudentSettings, trainer.settings)
        student = distill_model(teacher, sample, examples, settings, trainer.options)
    if teacher.names:
        log.info("The lab's names are left out, as they hold structures; give them with `names`.")
    student = replace(student, card=card or teacher.card)
    for target in student.targets:
        log.info("%s: %s.", target.name, error_in_words(student, target))
    return Model(student)
