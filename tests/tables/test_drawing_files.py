"""SD files, ChemDraw documents and SMILES files become tables with one row for each structure."""

import gzip
import zipfile
from itertools import pairwise

import pytest
from rdkit import Chem

import polyloop
from polyloop import Polymer, TableError
from polyloop.tables.files import layout
from polyloop.tables.files.read import read_pages, read_table


@pytest.fixture
def save(tmp_path, capfd):
    """Write a file whose name tells nothing, and check afterwards that RDKit has been silent."""

    def write(content, name="upload"):
        (path := tmp_path / name).write_bytes(content.encode() if type(content) is str else content)
        return path

    yield write
    assert capfd.readouterr().err == ""


def check(path, *meant, **options):
    """Assert each row's polymer, or after "!" what its error says."""
    found = polyloop.canonicalize(path, **options)
    for text, canonical, error in zip(meant, found.canonical, found.error, strict=True):
        assert text[1:] in error if text[0] == "!" else canonical == Polymer(text).canonical, error
    return found


def record(smiles, title="", **fields):
    data = "".join(f">  <{key}>  (1)\n{value}\n\n" for key, value in fields.items())
    return f"{title}{Chem.MolToMolBlock(Chem.MolFromSmiles(smiles))}{data}$$$$\n"


SDF = record("*CC*", Tg=195) + record("COCCOC |Sg:n:2,3,4:45:ht|", "PEG 2000", Tm=">300", Tg=206)


@pytest.mark.parametrize(
    "content",
    [
        *(SDF.replace("\n", end) for end in ("\n", "\r\n", "\r")),
        SDF[:-6],
        SDF.encode("utf-16"),
        gzip.compress(SDF.encode()),
    ],
    ids=["plain", "crlf", "cr", "no last $$$$", "utf-16", "gzip"],
)
def test_an_sd_file_has_a_column_for_each_field(save, content):
    table = read_table(save(content))
    assert dict(zip(table.header, table.columns, strict=True)) == {
        "polymer": ["*CC*", "*CCO*~45"],
        "name": [None, "PEG 2000"],
        "Tg": ["195", "206"],
        "Tm": [None, ">300"],
    }


def test_a_field_on_a_late_page_is_a_column_of_every_page(save, monkeypatch):
    monkeypatch.setattr(layout, "PAGE_ROWS", 2)
    pages = list(read_pages(save(record("*CC*") * 4 + record("*CO*", Tg=200))))
    assert [page.header for page in pages] == [["polymer", "Tg"]] * 3
    assert (pages[-1].rows, pages[-1]["Tg"]) == ([5], ["200"])


def test_a_field_never_takes_the_place_of_the_drawing(save):
    path = save(record("*CC*", "film", SMILES="CCO", polymer="PS", name="other") * 2)
    assert check(path, "PE", "PE", implicit_ends=True)["polymer field"][0] == "PS"
    assert read_table(path)["name field"][0] == "other"
    check(path, "PEO", "PEO", polymer_column="SMILES", implicit_ends=True)
    monomer = save(record("CCO", SMILES="CCO"))
    assert polyloop.canonicalize(monomer, implicit_ends=True).error.all()


def test_a_field_serves_where_nothing_is_drawn(save):
    check(save(record("", SMILES="*CC(*)Cl")), "PVC")


def test_a_damaged_record_spoils_only_its_row(save):
    good = record("*CC*", Tg=195)
    bad = [good.replace("V2000", ""), good.replace("  2  3  1", "oops"), good[:-5] + good]
    text = good.join([*bad, record("*CC(*)C#N |Sg:n:1,2::ht|"), good[:150]])
    causes = ["!counts line", "!damaged", "!several structures", "!three bonds", "!M  END"]
    check(save(text), *[each for cause in causes for each in (cause, "PE")][:-1])


def test_a_table_may_have_molfiles_in_its_cells(save):
    block = Chem.MolToMolBlock(Chem.MolFromSmiles("*CC(*)Cl"))
    for cell in (block, block.strip()):
        check(save(f'structure,Tg\n"{cell}",354\n"{cell}",355\n'), "PVC", "PVC")


def test_a_folder_of_molfiles_is_one_table(save, tmp_path):
    save(record("*CC*")[:-5], "1.mol")
    save(record("*CO*", "acetal")[:-5], "2.mol")
    assert check(tmp_path, "PE", "*CO*")["name"].tolist() == ["1", "acetal"]


def test_a_description_beside_a_table_is_no_part_of_it(save, tmp_path):
    files = save("polymer\nPS\n", "data.csv"), save('{"licence": "none"}', "about.json")
    check(tmp_path, "PS")
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for file in files:
            archive.write(file, file.name)
    check(tmp_path / "both.zip", "PS")


STAR = 'NodeType="GenericNickname" GenericNickname="*"><t><s>*</s></t>'
POINT, CARBON, OXYGEN = 'NodeType="ExternalConnectionPoint">', ">", 'Element="8">'
METHOXY = (
    'NodeType="Nickname"><fragment id="90"><n id="91" Element="8" p="0 0"/><n id="92" p="9 9"/>'
    '<n id="93" NodeType="ExternalConnectionPoint" p="0 9"/><b id="94" B="91" E="92"/>'
    '<b id="95" B="93" E="91"/></fragment><t><s>OMe</s></t>'
)


def chain(first, *atoms, side=None, wedge="Solid", x=0):
    """Draw a zigzag whose atoms have the ids from `first` up. `side` hangs on the third atom."""
    ids = range(first, first + len(atoms))
    parts = [
        f'<n id="{first + n}" p="{x + 26 * n} {100 + 15 * (n % 2)}" {atom}</n>'
        for n, atom in enumerate(atoms)
    ]
    parts += [f'<b id="{a + 1000}" B="{a}" E="{b}"/>' for a, b in pairwise(ids)]
    if side:
        parts += [f'<n id="{ids.stop}" p="{x + 52} 70" {side}</n>']
        parts += [f'<b id="{ids.stop + 1000}" B="{first + 2}" E="{ids.stop}" Display="{wedge}"/>']
    return f'<fragment id="{first + 2000}">{"".join(parts)}</fragment>'


def bracket(ids, usage="SRU", more='SRULabel="n"', inner=""):
    head = f'<bracketedgroup BracketedObjectIDs="{ids}" BracketUsage="{usage}" {more}>'
    return f"{head}{inner}</bracketedgroup>"


def document(*parts):
    return (
        '<?xml version="1.0" encoding="UTF-8" ?>\n<!DOCTYPE CDXML SYSTEM "cdxml.dtd" >\n'
        f'<CDXML BondLength="30"><page id="5000">{"".join(parts)}</page></CDXML>'
    )


def vinyl(side, end=STAR, **options):
    return chain(1, end, CARBON, CARBON, end, side=side, **options)


GRAPHIC = '<graphic id="70" GraphicType="Bracket" BracketType="SquarePair" BoundingBox="{}"/>'
ETHER = chain(1, STAR, CARBON, CARBON, OXYGEN, STAR)
TWO_UNITS = chain(1, CARBON, CARBON, CARBON, CARBON, OXYGEN, CARBON)
SHARES = bracket("2 3", more='SRULabel="0.9"') + bracket("4 5", more='SRULabel="0.1"')
SODIUM = chain(20, 'Element="11" Charge="1" NumHydrogens="0">', x=110)
PAGES = {
    "stars": (ETHER, "PEO"),
    "attachment points": (vinyl('Element="17">', POINT), "PVC"),
    "typed stars": (vinyl(CARBON, 'NodeType="Unspecified"><t><s>*</s></t>'), "*CC(*)C"),
    "end groups": (vinyl(CARBON, CARBON) + bracket("2 3 5"), "*CC(*)C"),
    "nickname": (vinyl(METHOXY, CARBON) + bracket("2 3 5"), "*CC(*)OC"),
    "isotope": (vinyl('Element="1" Isotope="2">') + bracket("2 3 5"), "*CC(*)[2H]"),
    "wedge": (vinyl(CARBON, CARBON, wedge="WedgeBegin") + bracket("2 3 5"), "*C[C@H](*)C"),
    "trans": (
        chain(1, STAR, *[CARBON] * 4, STAR).replace('B="3" E="4"', 'B="3" E="4" Order="2" BS="E"'),
        "*C/C=C/C*",
    ),
    "head to head": (
        vinyl('Element="9">') + bracket("2 3 5", more='PolymerRepeatPattern="HeadToHead"'),
        "*CC(F)C(F)C*",
    ),
    "multiple group": (ETHER + bracket("3", "MultipleGroup", 'RepeatCount="3"'), "PTHF"),
    "copolymer": (TWO_UNITS + bracket("2 3 4 5", "CopolymerRandom", "", SHARES), "0.9 PE + *CO*"),
    "counter-ion": (vinyl('Element="8" Charge="-1">') + SODIUM, "*CC(*)[O-].[Na+]"),
    "graphic at the ends": (ETHER + GRAPHIC.format("13 80 91 130"), "PEO"),
    "graphic within": (ETHER + GRAPHIC.format("39 80 65 130"), "!only a graphic"),
    "R": (vinyl('NodeType="GenericNickname" GenericNickname="R">'), "!'R' is a placeholder"),
    "Ar": (vinyl('NodeType="GenericNickname" GenericNickname="Ar">'), "!'Ar' is a placeholder"),
    "unknown": (vinyl('NodeType="Unspecified"><t><s>dye</s></t>'), "!'dye' is a placeholder"),
    "lost atom": (ETHER.replace('E="5"', 'E="77"'), "!cannot read"),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_chemdraw_structure(save, name):
    check(save(document(PAGES[name][0])), PAGES[name][1])


def test_a_chemdraw_page_has_a_row_for_each_structure(save):
    monomer = chain(30, CARBON, CARBON, x=400).replace('E="31"', 'E="31" Order="2"')
    texts = '<t p="10 150"><s>poly</s><s>ether</s></t><t p="10 20"><s>Scheme 1</s></t>'
    step = '<scheme><step ReactionStepReactants="2030" ReactionStepProducts="60"/></scheme>'
    path = save(document(monomer, f'<group id="60">{ETHER}</group>', texts, step))
    table = read_table(path)
    assert dict(zip(table.header, table.columns, strict=True)) == {
        "polymer": ["C=C (molecule)", "*CCO*"],
        "name": [None, "polyether"],
        "role": ["reactant", "product"],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"VjCD0100\x04\x03\x02\x01" + bytes(20), "save it as CDXML"),
        ('<?xml version="1.0"?><cml/>', "not ChemDraw's"),
        (document(ETHER)[:-9], "damaged XML"),
        (document(), "no records"),
        (document(ETHER, bracket("404")), "brackets around no atoms"),
        (document("<group>" * 99, "</group>" * 99), "nested 50 deep"),
        ('<!DOCTYPE CDXML [<!ENTITY a "aa">]><CDXML>&a;</CDXML>', "entities"),
        ("$RXN\n\n\n\n  1  1\n$MOL\n" + record("*CC*"), "reaction file"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_names_the_cause(save, content, cause):
    with pytest.raises(TableError, match=cause):
        read_table(save(content))


@pytest.mark.parametrize(("name", "gap"), [("upload", " "), ("a.smi", "\t"), ("a.smi", "   ")])
@pytest.mark.parametrize("header", ["", "SMILES{0}name\n"])
def test_a_smiles_file_has_labels(save, name, gap, header):
    lines = "*CC*{0}low density, grade 2\nOCCO[H] |Sg:n:1,2,3::ht|{0}PS\n*CO*\n*CC(*)F{0}17\n"
    path = save((header + lines).format(gap), name)
    labels = check(path, "PE", "PEO", "*CO*", "PVF")["name"].tolist()
    assert labels == ["low density, grade 2", "PS", "", "17"]


@pytest.mark.parametrize(
    "lines",
    [
        "*CC* a\n*CO*\n*CCO*\n",
        "*CC* a\n*CO*\tb\n*CCO*\tc d\n",
        "SMILES\n*CC* a\n*CO* b\n*CCO* c\n",
        "*CC* |$;;;$,Sg:n:1,2::ht| a\n*CO* |Sg:n:1,2::ht|\n*CCO*\n",
        "*CC*\t|Sg:n:1,2::ht|\ta\n*CO*\tb\n*CO*\t|Sg:n:1:2:ht|\tc\n",
    ],
)
def test_the_lines_of_a_smiles_file_may_differ(save, lines):
    assert check(save(lines, "list.smi"), "PE", "*CO*", "PEO")["name"][0] == "a"


def test_a_smiles_file_of_monomers_needs_no_name(save):
    assert read_table(save("C=C ethylene\nC=CC propylene\n"))["polymer"] == ("C=C", "C=CC")


def test_a_smiles_file_may_have_more_columns(save):
    assert read_table(save("SMILES Name Tg\n*CC* PE 195\n*CO* POM 200\n"))["Tg"] == ("195", "200")
    assert read_table(save("SMILES Tg (K)\n*CC* 195\n*CO* 200\n"))["Tg (K)"] == ("195", "200")


@pytest.mark.parametrize("header", ["", "polymer\n"])
def test_a_list_of_cxsmiles_is_not_split_at_its_commas(save, header):
    lines = "OCCO[H] |Sg:n:1,2,3::ht|\n*CC(*)F |$star_e;;;star_e;$,Sg:n:1,2,4::ht|\n"
    check(save(header + lines), "PEO", "PVF")
