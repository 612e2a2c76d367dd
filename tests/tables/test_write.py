import csv
import datetime
import io
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import polyloop

RUN_AS_FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-1+cmd|' /C calc'!A0", "-5-10"]
PLAIN = ["-78", "-1.5e-3", "+5", "-78 ± 2 °C", "-", "a=b", "007", "two\rlines", "two\nlines", ""]


@pytest.mark.parametrize("output", ["out.csv", "-"])
def test_text_in_csv_stays_one_cell_of_text(output, run):
    notes = RUN_AS_FORMULAS + PLAIN
    pd.DataFrame({"smiles": "*CC*", "=title": notes}).to_parquet("in.parquet")
    printed = run("canonicalize", "in.parquet", "-o", output)[1]
    text = printed or Path(output).read_bytes().decode()
    written = [row[1] for row in csv.reader(io.StringIO(text, newline=""))]
    assert written == ["'=title", *(f"'{note}" for note in RUN_AS_FORMULAS), *PLAIN]


def test_a_workbook_comes_back_showing_what_it_showed(run):
    shown = {
        "0.0%": 0.705,
        "0%": 1,
        "h:mm": datetime.time(9, 30),
        "dd.mm.yyyy hh:mm": datetime.datetime(2024, 3, 1, 14, 5),
        "[h]:mm:ss": datetime.timedelta(hours=36),
        "000": 7,
        '0.00" °C"': 1.5,
        "General": "#DIV/0!",
    }
    book = openpyxl.Workbook()
    book.active.append(["smiles", *(f"c{n}" for n in range(len(shown)))])
    book.active.append(["*CC*", *shown.values()])
    for cell, code in zip(book.active[2][1:], shown, strict=True):
        cell.number_format = code
    book.save("in.xlsx")
    assert run("canonicalize", "in.xlsx", "-o", "out.xlsx")[0] == 0
    cells = openpyxl.load_workbook("out.xlsx").active[2][1 : len(shown) + 1]
    assert {cell.number_format: cell.value for cell in cells} == shown
    assert "*CC*,70.5%,100%,09:30:00,2024-03-01 14:05:00," in run("canonicalize", "in.xlsx")[1]
    assert run("canonicalize", "in.xlsx", "-o", "out.parquet")[0] == 0
    assert pd.read_parquet("out.parquet").c0[0] == polyloop.canonicalize("in.xlsx").c0[0] == 0.705


def test_a_percent_sign_that_only_a_format_shows_counts(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["unit 1", "unit 2", "fraction 2"])
    book.active.append(["PE", "PS", 0.5])
    book.active["C2"].number_format = '0.0" wt%"'
    book.save(tmp_path / "in.xlsx")
    found = polyloop.canonicalize(tmp_path / "in.xlsx").canonical[0]
    assert found == polyloop.Polymer("0.5wt% PS + PE").canonical


def test_times_from_other_formats_are_times_in_a_workbook(run):
    times = {"at": [datetime.datetime(2024, 3, 1, 14, 5)], "hour": [datetime.time(9, 30)]}
    pd.DataFrame({"smiles": ["*CC*"], **times}).to_parquet("in.parquet")
    run("canonicalize", "in.parquet", "-o", "out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active[2][1:3]
    assert [[cell.value] for cell in cells] == list(times.values())
    assert all("hh:mm" in cell.number_format for cell in cells)


@pytest.mark.parametrize(("stored", "is_read"), [(0, False), (373, True)])
def test_a_formula_counts_only_with_the_value_that_was_calculated(stored, is_read, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["smiles", "PS"])
        sheet.write(0, 1, "Tg")
        sheet.write_formula(1, 1, "=100+273", None, stored)
    assert polyloop.canonicalize(tmp_path / "in.xlsx").Tg[0] == (373 if is_read else "=100+273")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device stands for a full disk")
@pytest.mark.parametrize("output", [None, "out.csv", "out.csv.gz", "out.xlsx", "out.parquet"])
def test_a_full_disk_gives_one_line(output, tmp_path):
    command = [sys.executable, "-m", "polyloop", "canonicalize", "PS"]
    if output:
        (tmp_path / output).symlink_to("/dev/full")
        command += ["-o", tmp_path / output]
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr


def test_a_rerun_removes_what_a_killed_run_left(run):
    Path(".out.csv.0123abcd.partial").touch()
    run("canonicalize", "PS", "-o", "out.csv")
    assert os.listdir() == ["out.csv"]


def test_the_journal_is_closed_before_it_is_removed(run, model_path, monkeypatch):
    opened, unlink = [], Path.unlink

    def noting(*arguments):
        opened.append(open(*arguments))  # noqa: SIM115
        return opened[-1]

    def as_on_windows(path, **options):
        assert not any(Path(each.name) == path and not each.closed for each in opened)
        unlink(path, **options)

    monkeypatch.setattr("polyloop.tables.results.journal.open", noting, raising=False)
    monkeypatch.setattr(Path, "unlink", as_on_windows)
    rows = (f"*{'C' * a}O{'C' * b}*\n" for a in range(80, 120) for b in range(80, 120))
    Path("in.csv").write_text(f"smiles\n{''.join(rows)}*CC\n")
    for strict, status in (([], 0), (["--strict"], 1)):
        arguments = ["in.csv", "-m", model_path, "-j", 1, "-o", "out.csv", *strict]
        assert run("predict", *arguments)[0] == status
    assert len(opened) == 2
    assert sorted(os.listdir()) == ["in.csv", "out.csv"]


def test_a_nan_in_a_mapping_is_written_as_a_gap(tmp_path):
    polyloop.predict_to_file({"polymer": ["PS"], "x": [float("nan")]}, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("PS,,")
