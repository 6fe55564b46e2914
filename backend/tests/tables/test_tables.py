import datetime
import io
import zipfile

import openpyxl
import pytest

from approxlab import Refusal
from approxlab.limits import LIMITS
from approxlab.tables import read_table
from approxlab.tables.columns import Conventions

X, Y = [0.5, 1.5, 2.5, 3.5], [1.25, 2.5, -0.75, 4]


def chosen(content, **conventions):
    table = read_table(content.encode() if isinstance(content, str) else content, Conventions(**conventions))
    return table.columns[table.x].values, table.columns[table.y].values


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n0.5,1.25\n1.5,2.5\n2.5,-0.75\n3.5,4\n",
        "x,y\n０．５,1.25\n1.5,2.5\n2.5,0.75-\n3.5,4\n",
        "0,5; 1,25\n1,5; 2,5\n2,5; -0,75\n3,5; 4",
        "0,5 1,25\r1,5 2,5\r2,5 −0,75\r3,5 4\r",
        '"a","b"\n"0,5","1,25"\n"1,5","2,5"\n"2,5","-0,75"\n"3,5","4"\n',
        ",time,level\n0,0.5,1.25\n1,1.5,2.5\n2,2.5,-0.75\n3,3.5,4\n",
        '"u" "v"\n"1" 0.5 1.25\n"2" 1.5 2.5\n"3" 2.5 -0.75\n"4" 3.5 4\n',
        'name,u,v\nAnn\'s,0.5,1.25\nB 2,1.5,2.5\n"C, D",2.5,-0.75\nE,3.5,4\n',
        "t\tv\r\n0.5\t1.25\r\n1.5\t2.5\r\n2.5\t-0.75\r\n3.5\t4\r\n".encode("utf-16"),
        "\ufeffMessreihe März,\r\n,\r\nZeit (s),Höhe (m)\r\n0.5,1.25\r\n,\r\n1.5,2.5\r\n2.5,-0.75\r\n3.5,4\r\n,\r\n",
        "A,,B,\nX,Y,X,Y\n0.5,1.25,1,9\n1.5,2.5,2,8\n2.5,-0.75,,\n3.5,4,,\n",
        "Run 7, 4 observations\n b1 = 10 1 2.5\n\nData:   y      x\n"
        "  1.25E0   .5E0\n  2.5E0   1.5E0\n  -.75E0  2.5E0\n  4.0D0   3.5E0\n",
        '# a "note, 1\n# y x\n1.25 0.5\n2.5 1.5\n# halfway\n-0.75 2.5\n4 3.5\n',
        "sep=;\nx;y;\n0.5;125%;\n1.5;250%;\n2.5;(75%);\n3.5;400%;\n",
        "| x | y |\n|---|---|\n| 0.5 | 1.25 |\n| 1.5 | 2.5 |\n| 2.5 | -0.75 |\n| 3.5 | 4 |\n",
        "year,month,decimal date,mean,days\n0,6,0.5,1.25,-1\n0,7,1.5,2.5,-1\n2,6,2.5,-0.75,3\n2,7,3.5,4,9\n",
        workbook(
            [["Notes"]],
            [["A title"], [], [None, "x", "y"], *([None, x, y] for x, y in zip(X, Y, strict=True))],
        ),
    ],
    ids=range(17),
)
def test_one_table_reads_the_same_however_it_was_saved(content):
    assert chosen(content) == (X, Y)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_names_survive_their_encoding(encoding):
    table = read_table("Zeit;Höhe\ns;(°C)\n1;2\n3;4\n".encode(encoding))
    assert [column.name for column in table.columns] == ["Zeit (s)", "Höhe (°C)"]


@pytest.mark.parametrize(
    "cells",
    [
        ('"1,234.5"', '"12,000"'),
        ('"1.234,5"', '"12.000"'),
        ("1 234.5", "12'000"),
        ('"$1,234.50"', '"$12,000.00"'),
    ],
)
def test_thousands_marks_are_not_decimals(cells):
    assert chosen("x,y\n1,{}\n2,{}\n".format(*cells))[1] == [1234.5, 12000]


@pytest.mark.parametrize(
    "dates",
    [
        ("2021-01-01", "2023-07-02T12:00:00"),
        ("2021/1/1", "2023-07-02 14:00+02:00"),
        ("01.01.2021", "02.07.2023 12:00"),
        ("1 Jan 2021", "02-Jul-23 12:00"),
        ('"January 1, 2021"', '"Jul 2, 2023 12:00 PM"'),
    ],
)
def test_dates_become_decimal_years(dates):
    assert chosen("value,when\n5,{}\n6,{}\n".format(*dates)) == ([2021, 2023.5], [5, 6])


def test_a_workbooks_dates_and_a_short_span_become_days():
    rows = [["when", "y"], *([datetime.datetime(2024, 3, 1, 6 * k), k + 0.5] for k in range(3))]
    assert chosen(workbook(rows))[0] == [0, 0.25, 0.5]


def test_what_is_ambiguous_is_refused_until_the_user_says():
    dates, marks = "d,y\n01/02/2024,1\n01/03/2024,2\n", 'x,y\n1,"1,234"\n2,"2,345"\n'
    for content, says in (
        (dates, r"01/02/2024.*line 2"),
        (marks, r"1,234.*line 2"),
        ("x,y\n0,5,1,25\n1,5,2,5\n", "Line 2 has 4 cells"),
    ):
        with pytest.raises(Refusal, match=says):
            chosen(content)
    assert chosen(dates, dates="month-first")[0] == [0, 1]
    assert chosen(dates, dates="day-first")[0] == [0, 29]
    assert chosen(marks, decimal="point")[1] == [1234, 2345]
    assert chosen(dates + "01/13/2024,3\n")[0] == [0, 1, 11]


def test_no_row_is_dropped_silently():
    table = read_table(b"x,y\n3,oops\n1,\n1,NA\n2,5\nsee note,\n4,6\n5,1e999\n6,7\n")
    assert table.columns[0].values == [3, 1, 1, 2, 4, 5, 6]
    assert table.columns[1].values == [None, None, None, 5, 6, None, 7]
    said = " ".join(warning.message for warning in table.warnings)
    assert "(line 6)" in said
    assert "'oops' could not be read (lines 2, 8)" in said
    assert "empty in 4 rows" in said


def bomb():
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(LIMITS.workbook_bytes + 1))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: b"", "empty"),
        (lambda: b"just words\nand more\n", "No row holds numbers"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0\0\0\x81", "CSV or xlsx"),
        (lambda: workbook([[1, 2], [3, 4]])[:-200], "damaged"),
        (lambda: b"1,2\n" * (LIMITS.table_rows + 1), "at most 100,000"),
        (lambda: b"1," * 300 + b"\n", "columns"),
        (bomb, "Unpacked"),
    ],
    ids=range(7),
)
def test_what_is_no_table_or_too_large_is_refused(make, says):
    with pytest.raises(Refusal, match=says):
        read_table(make())


def test_the_largest_table_is_read_whole():
    rows = LIMITS.table_rows
    assert chosen("x,y\n" + "".join(f"{k},{k / 4}\n" for k in range(rows))) == (
        list(range(rows)),
        [k / 4 for k in range(rows)],
    )


@pytest.mark.parametrize("fault", ["inf", "#DIV/0!", "about 0.5"])
def test_a_first_row_with_a_faulty_x_is_not_taken_for_the_header(fault):
    table = read_table(f"t,v\n{fault},1\n2,3\n4,5\n6,7\n".encode())
    assert [(column.name, column.values) for column in table.columns] == [("t", [None, 2, 4, 6]), ("v", [1, 3, 5, 7])]
    assert "unreadable" in [warning.code for warning in table.warnings]


def test_a_lone_column_is_y_whatever_its_name():
    table = read_table(b"time\n5\n7\n6\n")
    assert (table.columns[table.x].values, table.columns[table.y].values) == ([1, 2, 3], [5, 7, 6])
