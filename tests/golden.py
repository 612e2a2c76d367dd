"""Golden records: saved models, and the predictions that their own release gave.

A saved model's answers rest on every constant and convention behind its features, and the file
holds none of those. So `models/saved/golden/` has small models of each released format, each
beside a JSON record of its answers for probe polymers. `check` compares the present answers.

To add the models of a new format, run this with the release that writes it:

    python tests/golden.py

Only the public API is used, so an earlier release runs it too, with its `src` on `PYTHONPATH`.
A record holds its own probes, so the lists below may grow. Files are never rewritten.
"""

import argparse
import json
import re
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import rdkit

import polyloop

FOLDER = Path(__file__).parent / "models" / "saved" / "golden"

# Units with a place for a side group. The first of each kind is trained on, and both are probed.
SATURATED = ("*CC(*){}", "*CC(*)(C){}")
CONJUGATED = ("*C=C(*){}", "*c1ccc(*)c({})c1")
ESTERS = ("*CC(*)C(=O){}", "*CC(*)c1ccc(cc1)S(=O)(=O){}")
# Zinc, aluminium and antimony are in no table of constants, and so stand for the defaults.
SINGLY_BONDED = """
    F Cl Br I O OC N N(C)C SC [Se]C [Te]C P(C)C [As](C)C [Sb](C)C B(C)C [Al](C)C [Si](C)(C)C
    [Ge](C)(C)C [Sn](C)(C)C [Pb](C)(C)C
""".split()  # noqa: SIM905
MULTIPLY_BONDED = """
    C#N C#C C(C)=O C(C)=S C(C)=[Se] C(C)=[Te] C=NC C=PC C=[As]C C=BC C=[Si](C)C C=[Ge](C)C
    [N+](=O)[O-] S(C)(=O)=O P(=O)(OC)OC [CH-]C.[Li+]
""".split()  # noqa: SIM905
SALTS = """
    [O-].[Li+] [O-].[Na+] [O-].[K+] [O-].[Mg+2].[Cl-] [O-].[Ca+2].[Cl-] [O-].[Zn+2].[Cl-]
    O[Li] O[Na] O[K] O[Mg]Cl O[Ca]Cl O[Zn]Cl
""".split()  # noqa: SIM905


def substituted(which):
    """The first or the second unit of each kind, with each of its side groups."""
    kinds = [
        (SATURATED, SINGLY_BONDED),
        (CONJUGATED, SINGLY_BONDED + MULTIPLY_BONDED),
        (ESTERS, SALTS),
    ]
    return [units[which].format(group) for units, groups in kinds for group in groups]


COMMON = [
    "*CC*",
    "*CC(*)C",
    "*CC(*)c1ccccc1",
    "*CC(*)(C)C(=O)OC",
    "*CC(*)C(=O)OCCCCCCCC",
    "*C(F)(F)*",
    "*CCO*",
    "*O[Si](*)(C)C",
    "*N=P(*)(Cl)Cl",
    "*NCCCCCC(*)=O",
    "*OCCOC(=O)c1ccc(cc1)C(*)=O",
    "*Oc1ccc(cc1)C(C)(C)c1ccc(cc1)OC(*)=O",
    "*C=C*",
    "*c1ccc(*)s1",
    "*c1ccc(*)[nH]1",
    "*C1CCC(*)C1",
]
STEREO = [
    "*C[C@H](*)C",
    "*C[C@H](C)C[C@@H](C)*",
    "*C[C@H](*)Cl",
    "*C[C@H](Cl)C[C@@H](Cl)*",
    "*C[C@H](*)C#N",
    "*C[C@H](C#N)C[C@@H](C#N)*",
    "*C/C=C\\C*",
    "*C/C=C/C*",
]
COPOLYMERS = [
    "70% *CC(*)c1ccccc1 + 30% *CC(*)C#N",
    "40% *CC* + 60% *CC(*)Cl",
    "block: 60% *CC(*)c1ccccc1 + 40% *CC(*)(C)C(=O)OC",
    "block 4: 50% *C=C* + 50% *c1ccc(*)s1",
    "random regio-random: 50% *CC* + 50% *CC(*)(F)F",
]
LADDERS = ["[t]C=C([e])C([d])=C[g]", "[t]C1C([e])C1([d])C[g]"]

HOMOPOLYMER_PROBES = [
    *COMMON,
    *substituted(0),
    *substituted(1),
    *STEREO,
    "*C[C@H](*)c1ccccc1",
    "*C[C@H](C)C[C@H](C)C[C@@H](C)C[C@@H](C)*",
    "*C/C(C)=C\\C*",
    "*C/C(C)=C/C*",
    "*O[Si](C)(C)O[Si](C)(C)O[Si](*)(C)C",
    "*c1ccc(s1)-c1ccc(*)s1",
    "*c1ccc(*)[se]1",
    "*c1ccc(*)nc1",
    "*c1nnc(*)nn1",
    "*C(*)=O",
    "*CC(*)=O",
    "*CS(*)(=O)=O",
    "*CC(*)([N+](=O)[O-])[N+](=O)[O-]",
    "*CC(*)C[N+](C)(C)C.[Br-]",
    "*NCCCCCCNC(=O)CCCCCCCCC(*)=O",
    "*c1ccc(cc1)Oc1ccc(cc1)N1C(=O)c2cc3C(=O)N(*)C(=O)c3cc2C1=O",
    "alternating: *CC* + *C(F)(F)C(*)(F)F",
]
PROBES = [
    *HOMOPOLYMER_PROBES,
    *COPOLYMERS,
    "25wt% *CC(*)c1ccccc1 + 75wt% *CC(*)(C)C(=O)OC",
    "20% *CC* + 30% *CC(*)C + 50% *CC(*)F",
    "as-written block: 60% *CC(*)c1ccccc1 + 40% *CCO*",
    "block 8: 30% *CC(*)C + 70% *CC(*)Cl",
    "alternating regio-random: *CC(*)F + *CC(*)C#N",
    "[*:1]c1ccc([*:2])s1.[*:3]c1ccc([*:4])c(F)c1|0.5|0.5|<1-3:0.5:0.5<1-4:0.5:0.5<2-3:0.5:0.5"
    "<2-4:0.5:0.5",
    "[*:1]CC([*:2])C.[*:3]CC([*:4])Cl|0.5|0.5|<1-2:0.7:0.7<3-4:0.7:0.7<1-4:0.3:0.3<2-3:0.3:0.3",
    *LADDERS,
    "[t]c1c([e])Oc([d])c([g])O1",
]
# Release 0.3.0 changed its answers for these on purpose, so no earlier record has them.
PROBES_SINCE_FORMAT_3 = [
    "block: 60% *CC(*)c1ccccc1 + 40% *CCO*",
    "50% *CCO* + 50% *OC(C)C(*)=O",
    "50% *OCCO* + 25% *C(=O)c1ccc(cc1)C(*)=O + 25% *C(=O)CCCCC(*)=O",
    "{[][$|3|]CC[$|3|],[$]CC(C)[$][]}",
    "*CC(N=C=O)C(*)N=C=O",
    "*CC(*)Cl~20",
    "block 100: 50% *CC* + 50% *CC(*)C",
]

SMALL_MOLECULES = [
    *("O", "CCO", "c1ccccc1", "ClC(Cl)Cl", "CS(C)=O", "CN(C)C=O", "CCCCCCCC", "C1CCOC1", ""),
    *("[Li+].F[P-](F)(F)(F)(F)F", "[Na+].[I-]"),
]

HOMOPOLYMERS = [*COMMON, *substituted(0), *STEREO]
TRAINING = [*HOMOPOLYMERS, *COPOLYMERS, *LADDERS]
# A forest's file grows with its rows, and no forest reads the periodic features' constants.
FEW = HOMOPOLYMERS[::4]

_NETWORK = {"width": 16, "epochs": 30, "batch_size": 16, "learning_rate": 0.01}
_CONDITIONS = {"feature_column": ["Mn", "T", "form"]}
_LAB = {"feature_column": ["Mw"], "molecule_column": ["solvent"]}
# Each model's name: the first format that has it, its method, its polymers and its options.
MODELS = {
    "mpnn": (1, "mpnn", TRAINING, _NETWORK),
    "mpnn-forest": (1, "mpnn-forest", FEW + COPOLYMERS[:2], _NETWORK),
    "forest": (1, "forest", FEW, {}),
    "lgb-stack": (1, "lgb-stack", HOMOPOLYMERS[::3], {}),
    "mpnn-conditions": (1, "mpnn", TRAINING, _NETWORK | _CONDITIONS),
    "gp": (2, "gp", TRAINING, {}),
    "gp-conditions": (2, "gp", TRAINING[::2], _CONDITIONS),
    "gp-from-mpnn": (2, "gp", TRAINING[1::3], {"from_model": "mpnn"}),
    "boosting": (2, "boosting", TRAINING, {}),
    "auto": (2, "auto", TRAINING, _NETWORK),
    "auto-lab": (6, "auto", TRAINING[::2], _NETWORK | _LAB),
    "auto-prior": (8, "auto", TRAINING[::2], _NETWORK),
    "distilled": (2, "distilled", None, _NETWORK | {"model": "gp", "examples": 300}),
}

# In units of a target's spread. The networks are float32, and each BLAS sums in its own order.
TOLERANCE = 1e-4
# That noise can cross a forest's threshold. One tree of 500 then gives another training value.
FOREST_TOLERANCE = 1e-2
# For the mean over the probes, when RDKit's own features come from another version of it.
OTHER_RDKIT_TOLERANCE = 0.05
KINDS = r"pred|low|high|in_domain|p_\w"  # of the columns that are recorded
ON_RDKIT_FEATURES = ("forest", "lgb-stack")


def with_conditions(polymers):
    """A table of the polymers, with a logarithmic condition, a linear one and a category."""
    row = np.arange(len(polymers))
    return pd.DataFrame(
        {
            "polymer": polymers,
            "Mn": 2e4 * 4.0 ** (row % 5),
            "T": 280.0 + 10 * (row % 7),
            "form": np.array(["film", "fibre", "melt"])[row % 3],
            "Mw": np.where(row % 4, 1e4 * row, None),
            "solvent": np.array(SMALL_MOLECULES)[row % len(SMALL_MOLECULES)],
        }
    )


def made_up(polymers, conditions=()):
    """A table to train on. `y` is the mean of an arbitrary number for each atom and bond."""
    table = with_conditions(polymers)
    symbols = [re.findall(r"\[[^]]+\]|Cl|Br|[A-Zcnos=#/\\]", text) for text in polymers]
    table["y"] = [np.mean([zlib.crc32(s.encode()) % 500 for s in each]) for each in symbols]
    if conditions:
        table["y"] += 0.3 * table["T"] - 5e5 / table["Mn"] + 20 * (table["form"] == "film")
    return table[["polymer", *conditions, "y"]].round(2)


def answers(model, probes):
    """The columns that `predict` adds, as floats, with NaN where there is no answer."""
    found = polyloop.predict(probes, model, n_jobs=1)
    refused = found[found["error"] != ""]
    assert refused.empty, f"Probes were refused:\n{refused[['polymer', 'error']].to_string()}"
    numbers = found.filter(regex=f"_({KINDS})$").drop(columns="three_pred", errors="ignore")
    return numbers.astype(float)


def record_of(model, format_version):
    """What `model` says of the probes, as JSON with one line for each probe."""
    polymers = PROBES + (PROBES_SINCE_FORMAT_3 if format_version >= 3 else [])
    if model.method in ON_RDKIT_FEATURES:
        polymers = HOMOPOLYMER_PROBES
    given = ["polymer", *(condition.name for condition in model.conditions)]
    probes = with_conditions(polymers)[given]
    found = answers(model, probes)
    if format_version < 3:
        # Release 0.3.0 put stereochemistry that a model has not learned out of its domain.
        stereo = r"@|/" if model.method in ON_RDKIT_FEATURES else "@"
        found.loc[probes["polymer"].str.contains(stereo), found.filter(like="_in_").columns] = None
    rows = [
        [*inputs, *(None if np.isnan(each) else float(f"{each:.8g}") for each in outputs)]
        for inputs, outputs in zip(probes.to_numpy().tolist(), found.to_numpy(), strict=True)
    ]
    facts = {
        "polyloop": polyloop.__version__,
        "rdkit": rdkit.__version__,
        "spreads": {target.name: target.scale for target in model.targets},
        "inputs": given,
        "outputs": list(found),
    }
    lines = ",\n".join(map(json.dumps, rows))
    return f'{json.dumps(facts)[:-1]}, "rows": [\n{lines}\n]}}\n'


def check(path, record=None):
    """Assert that a saved model gives the answers in its record.

    Parameters
    ----------
    path : path or str
        The model's file, or the name of an installed model.
    record : path, optional
        By default, the JSON file beside the model. A null in it is not compared.
    """
    record = Path(record or Path(path).with_suffix(".json"))
    stated, model = json.loads(record.read_text(encoding="utf-8")), polyloop.load(path)
    expected = pd.DataFrame(stated["rows"], columns=stated["inputs"] + stated["outputs"])
    found = answers(model, expected[stated["inputs"]])
    other_rdkit = model.method in ON_RDKIT_FEATURES and stated["rdkit"] != rdkit.__version__
    tolerance = FOREST_TOLERANCE if model.method.endswith("forest") else TOLERANCE
    # A target that spans decades has six significant digits, so it is compared on its own scale.
    log_spreads = {each.name: each.scale for each in model.targets if each.logarithmic}
    for title in stated["outputs"]:
        target, kind = re.fullmatch(f"(.*)_({KINDS})", title).groups()
        both = expected[["polymer"]].assign(then=expected[title].astype(float), now=found[title])
        both = both.dropna(subset="then")
        spread = 1 if kind == "in_domain" else stated["spreads"][target]
        moved = np.abs(both["now"].to_numpy() - both["then"].to_numpy()) / spread
        if kind in ("pred", "low", "high") and target in log_spreads:
            moved = np.abs(np.log10(both["now"] / both["then"]).to_numpy()) / log_spreads[target]
        wrong = both[~(moved <= tolerance)]
        assert wrong.empty or (other_rdkit and moved.mean() <= OTHER_RDKIT_TOLERANCE), (
            f"{title} differs from {record.name}, which polyloop {stated['polyloop']} wrote with "
            f"RDKit {stated['rdkit']}, for {len(wrong)} of {len(both)} probes:\n"
            f"{wrong.head(20).to_string(index=False)}"
        )


def written_format():
    """The format of the files that the imported polyloop writes."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "any.polyloop"
        polyloop.train(made_up(COMMON), "y", "mpnn", width=4, epochs=1, n_jobs=1).save(path)
        with zipfile.ZipFile(path) as archive:
            return json.loads(archive.read("manifest.json"))["format_version"]


def trained(name):
    """A new model of that name in `MODELS`."""
    _, method, polymers, options = MODELS[name]
    options = options | {key: trained(options[key]) for key in {"model", "from_model"} & {*options}}
    if method == "distilled":
        return polyloop.distill(**options, n_jobs=1)
    conditions = [*options.get("feature_column", ()), *options.get("molecule_column", ())]
    table, targets = made_up(polymers, conditions), ["y"]
    if "solvent" in conditions:  # a logarithm, bounds, two classes and three
        y = (table.y - table.y.mean()) / table.y.std() + table.solvent.str.count("C") / 4
        lab = {"P": 10**y, "yield": (50 + 40 * y).clip(0, 100), "two": (y > 0) * 1}
        lab |= {"three": np.array(["a", "b", "c"])[np.digitize(y, [0, 1])]}
        table, targets = table.assign(**lab), list(lab)
    if name == "auto-prior":
        table["y"] = table.y / 4 + polyloop.predict(table.polymer, "builtin").tm_pred
    model = polyloop.train(table, targets, method, **options, n_jobs=1)
    assert model.provenance["rows"] == len(table), f"{name} left out some of its polymers"
    return model


def main(arguments=None):
    """Write the models and records of the imported polyloop, unless any of them exists."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        help=f"of {', '.join(MODELS)} (default: all that the release has); or builtin, to record "
        "the shipped model's answers",
    )
    parser.add_argument("--folder", type=Path, default=FOLDER)
    asked = parser.parse_args(arguments)
    version = written_format()
    possible = [name for name, (since, *_) in MODELS.items() if since <= version]
    names = asked.names or possible
    if unknown := set(names) - {*possible, "builtin"}:
        parser.error(f"format {version} has no {min(unknown)}; it has {', '.join(possible)}")
    stems = {name: "builtin" if name == "builtin" else f"{version}-{name}" for name in names}
    if taken := [path.name for stem in stems.values() for path in asked.folder.glob(f"{stem}.*")]:
        parser.error(f"golden files are never rewritten, and these exist: {', '.join(taken)}")

    asked.folder.mkdir(parents=True, exist_ok=True)
    for name, stem in stems.items():
        path = asked.folder / f"{stem}.polyloop"
        if name != "builtin":
            trained(name).save(path)
        model = polyloop.load("builtin" if name == "builtin" else path)
        path.with_suffix(".json").write_text(record_of(model, version), encoding="utf-8")
        print(f"polyloop {polyloop.__version__} wrote {stem}")


if __name__ == "__main__":
    main()
