"""Workbooks as spreadsheets and programs save them."""

import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter
from openpyxl.styles import PatternFill

from approxlab import Refusal
from approxlab.tables import read_table
from approxlab.tables.columns import Conventions


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_y(cells):
    return book_of(Data=[["x", "y"], *enumerate(cells)])


def rewritten(raw, replacements):
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name).decode()
            for before, after in replacements.items():
                part = part.replace(before, after)
            new.writestr(name, part)
    return file.getvalue()


def columns(raw, **options):
    return {column.name: column.values for column in read_table(raw, **options).columns}


def by_xlsxwriter(fill):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 0, 1, 2])
        sheet.write_column("C1", ["n", 7, 3, 9])
        sheet.write("B1", "y")
        fill(sheet)
    return file.getvalue()


def doubled(results):
    return by_xlsxwriter(
        lambda sheet: [sheet.write_formula(k, 1, f"=A{k + 1}*2", None, value) for k, value in enumerate(results, 1)]
    )


@pytest.mark.parametrize(("typed", "value"), [("3,5", 3.5), ("1.234,5", 1234.5), ("３．５", 3.5), ("－３５％", -0.35)])
@pytest.mark.parametrize("decimal", [None, "comma"])
def test_a_stored_number_is_never_parsed_as_text(typed, value, decimal):
    value = None if decimal and typed == "３．５" else value
    raw = saved(with_y([1.125, 2.375, typed, 4625, 1e-7]))
    assert columns(raw, conventions=Conventions(decimal))["y"] == [1.125, 2.375, value, 4625, 1e-7]


def test_stored_numbers_do_not_settle_what_a_typed_comma_means():
    with pytest.raises(Refusal, match="'1,250'"):
        read_table(saved(with_y([0.5, "1,250", 2.25])))


@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(book_of(Data=[["x", "y", "n"], *([k, f"=A{k + 2}*2", n] for k, n in enumerate([7, 3, 9]))])),
        lambda: doubled([0, 0, 0]),
        lambda: doubled(["", "", ""]),
        lambda: by_xlsxwriter(lambda sheet: sheet.write_array_formula("B2:B4", "{=A2:A4*2}")),
    ],
    ids=["no results", "zeros", "blanks", "array"],
)
def test_formulas_that_were_never_calculated_are_named(make):
    assert columns(make()) == {"x": [0, 1, 2], "n": [7, 3, 9]}
    (warning,) = read_table(make()).warnings
    assert "'y' holds formulas that were never calculated (lines 2, 3, 4)" in warning.message


def test_a_table_whose_only_y_was_never_calculated_is_refused():
    with pytest.raises(Refusal, match="'y' holds formulas that were never calculated"):
        read_table(saved(with_y(["=A2", "=A3", "=A4"])))


def test_results_that_were_stored_are_believed():
    assert columns(doubled([0, 2, 4]))["y"] == [0, 2, 4]
    assert columns(rewritten(doubled([0, 0, 0]), {' fullCalcOnLoad="1"': ""}))["y"] == [0, 0, 0]
    assert columns(by_xlsxwriter(lambda sheet: sheet.write_column("B2", [0, 0, 0])))["y"] == [0, 0, 0]
    assert columns(saved(with_y([1, "=A3", 3])))["y"] == [1, None, 3]


def test_the_open_sheet_is_read_and_any_other_can_be_chosen():
    book = book_of(**{name: [["x", "y"], [0, k], [1, k]] for k, name in enumerate(["Lookup", "First", "Open"])})
    book.create_sheet("Notes").append(["Only words"])
    book["Lookup"].sheet_state, book.active = "hidden", 2
    table = read_table(raw := saved(book))
    assert (table.sheet, table.sheets) == ("Open", ["Lookup", "First", "Open", "Notes"])
    assert table.columns[1].values == [2, 2]
    assert columns(raw, sheet="lookup")["y"] == [0, 0]
    book.active = 3
    assert read_table(saved(book)).sheet == "First"
    for name, says in (("Notes", "Sheet 'Notes': No row holds numbers"), ("Other", "Its sheets are 'Lookup', 'First'")):
        with pytest.raises(Refusal, match=says):
            read_table(raw, sheet=name)
    with pytest.raises(Refusal, match="no sheets"):
        read_table(b"1,2\n3,4\n", sheet="Open")


@pytest.mark.parametrize("shown_as", ["[h]:mm:ss", "[mm]:ss", "h:mm", "hh:mm:ss AM/PM"])
def test_durations_over_a_day_are_hours(shown_as):
    hours = [12, 20, 24, 36.5, 250]
    book = with_y([hour / 24 for hour in hours])
    for cell in book["Data"]["B"][1:]:
        cell.number_format = shown_as
    assert columns(saved(book))["y"] == pytest.approx(hours)


def test_cells_with_only_a_colour_are_no_columns():
    book = with_y([5, 6])
    for row, column in ((1, 300), (2, 16_384), (400_000, 1)):
        book["Data"].cell(row, column).fill = PatternFill("solid", fgColor="FFFF00")
    assert columns(saved(book)) == {"x": [0, 1], "y": [5, 6]}


def test_a_strict_workbook_is_read():
    book = book_of(Data=[["when", "y"], [datetime.datetime(2021, 1, 1), 1.125], [datetime.datetime(2023, 7, 2, 12), 2]])
    book.iso_dates = True
    usual, strict = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
    changes = {
        f"{usual}/spreadsheetml/2006/main": f"{strict}/spreadsheetml/main",
        f"{usual}/officeDocument/2006/relationships": f"{strict}/officeDocument/relationships",
        "<workbook ": '<workbook conformance="strict" ',
    }
    assert columns(rewritten(saved(book), changes)) == {"when": [2021, 2023.5], "y": [1.125, 2]}
    assert "y" not in columns(rewritten(doubled([0, 0, 0]), changes))
