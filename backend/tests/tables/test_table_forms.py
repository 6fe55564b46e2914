"""Units in cells, faulty first rows, series along rows, settings, arrays from programs, and the suggested output."""

import numpy as np
import pandas as pd
import pytest

from approxlab import Refusal
from approxlab.runtime.text import text_of
from approxlab.tables import read_table

T, R = [0, 25, 100], [32600, 10000, 680]
TABLE = "T,R\n0,32600\n25,10000\n100,680\n"


def read(text, encoding="utf-8"):
    table = read_table(text.encode(encoding))
    return table.columns[table.x], table.columns[table.y], {note.code: note.message for note in table.warnings}


def settings(line):
    return "".join(line.format(name=chr(65 + k), value=k) + "\n" for k in range(20))


@pytest.mark.parametrize(
    "text",
    [
        "T,R\n0,32.6k\n25,10k\n100,680\n",
        "T;R\n0;32,6K\n25;10K\n100;680\n",
        "T,R\n0,32k6\n25,10k\n100,680R\n",
        "T,R\n0°C,32.6 kΩ\n25°C,0.01 MΩ\n100°C,680 Ω\n",
        "T\tR\n0 ℃\t32.6 kOhm\n25 °C\t10 kohms\n100 ºC\t680 ohm\n",
        "T R\n0 °C 32.6 kΩ\n25 °C 10 kΩ\n100 °C 680 Ω\n",
        "T,R,unit\n0,32.6,kΩ\n25,10,kΩ\n100,680,Ω\n",
        "T,0,25,100\nR,32600,10000,680\n",
        "Thermistor\nT;0;25;100\nR;32,6k;10k;680\n",
        "| T | 0 | 25 | 100 |\n|---|---|---|---|\n| R | 32600 | 10000 | 680 |\n",
        "T: 0, 25, 100\nR: 32600, 10000, 680\n",
        "const float table[3][2] = {\n  // T, R\n  {0, 3.26e4f}, // cold\n  {0x19, 10000u},\n  {100, 680.}\n};\n",
        "int T[] = {0, 25,\n 100};\nint R[] = {32600, 10000,\n 680};",
        "T = np.array([0, 25, 100])\nR = np.array([32600, 10000, 680])",
        "% T R\nA = [0 32600; 25 10000; 100 680];",
        "T,R\n(0, 32600), (25, 10000), (100, 680)",
        '[{"T": 0, "R": 32600}, {"R": 10000, "T": 25}, {"T": 100, "R": 680}]',
        settings("Option {name}:  {value}") + TABLE.replace(",", "\t"),
        settings("Option {name}: {value} {value}") + TABLE.replace(",", " "),
        settings("Gain{name},{value}") + TABLE,
        settings("Range {name},{value} V") + TABLE,
    ],
)
def test_one_table_in_many_forms(text):
    x, y, _ = read(text)
    assert (x.name, x.values, y.name, y.values) == ("T", T, "R", R)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("4.7u 100n 22p", [4.7e-6, 1e-7, 2.2e-11]),
        ("5m 10m 20m", [5, 10, 20]),
        ("5m 1.2km 30cm", [5, 1200, 0.3]),
        ("5m 10m 15 20", [None, None, 15, 20]),
        ("300K 310K", [300, 310]),
        ("300_K 310 320", [None, 310, 320]),
        ("1pm 2 3", [None, 2, 3]),
        ("30s 2min 1h", [30, 120, 3600]),
        ("500g 1.2kg", [0.5, 1.2]),
        ("5cm² 7cm²", [5, 7]),
        ("0 680 10kΩ 22kΩ", [0, None, 10000, 22000]),
        ("12.3p 13 14", [None, 13, 14]),
        ("5°C 6°C 7°C 41°F", [5, 6, 7, None]),
    ],
)
def test_a_unit_is_read_only_where_it_is_plain(cells, values):
    _, y, said = read("x,y\n" + "".join(f"{k},{cell.replace('_', ' ')}\n" for k, cell in enumerate(cells.split())))
    assert y.values == values
    assert ("unreadable" in said) == (None in values)


@pytest.mark.parametrize("header", ["time,10 mV,20 mV", "0°C,25°C,50°C", 'f,Z"/ohm,Z/ohm', "nm,400,500"])
def test_names_that_look_like_values_stay_names(header):
    table = read_table(f"{header}\n5,1,2\n6,3,4\n7,5,9\n8,1,1\n".encode())
    assert [column.name for column in table.columns] == header.split(",")


@pytest.mark.parametrize("header", ["x,y\n", "A title\nx,y\n", ""])
@pytest.mark.parametrize(
    ("rows", "cell"), [("0,abc\n1,def\n", "abc"), ("<0.1,1\n<0.2,2\n", "<0.1"), ("1O,1\n2,\n", "1O")]
)
def test_faulty_first_rows_are_data_and_their_cells_are_named(header, rows, cell):
    x, _, said = read(f"{header}{rows}3,4\n4,5\n5,7\n6,9\n")
    assert (x.name, len(x.values)) == ("x" if header else "Column 1", 6)
    assert repr(cell) in said["unreadable"]


@pytest.mark.parametrize("text", ["T,0,25,100\nR,n.d.,10000,680\n", ",0,25,100\nR,,10000,680\n"])
def test_series_stay_paired_past_a_faulty_first_cell(text):
    x, y, _ = read(text)
    assert (x.values, y.values) == (T, [None, *R[1:]])


def test_series_may_be_long_or_wrapped():
    assert read("".join(f"{name},{','.join(map(str, range(900)))}\n" for name in "uv"))[1].values == list(range(900))
    assert read("x,0,1,2\nU,5,6,7\n\nx,3,4\nU,8,9\n")[1].values == [5, 6, 7, 8, 9]


@pytest.mark.parametrize(
    ("text", "encoding", "says"),
    [
        ("d;y\n1 września 2024;1\n1 października 2024;2\n1 listopada 2024;3\n1 grudnia 2024;4\n", "cp1250", "encoding"),
        ("d;y\n1 января 2024;1\n1 февраля 2024;2\n", "cp1251", "encoding"),
        ("x,y\n1,5 °C\n2,41 °F\n3,50 °F\n", "utf-8", "one unit"),
        ("T 0 25 100 125\nR 10000 680 340\n", "utf-8", "cannot be paired"),
        ("(1,234)\n(2,345)\n", "utf-8", "negative amount"),
    ],
)
def test_a_refusal_names_the_cause(text, encoding, says):
    with pytest.raises(Refusal, match=says):
        read(text, encoding)


@pytest.mark.parametrize(
    "years",
    [range(1965, 1972, 2), range(1958, 2025), range(1935, 2025), range(2025, 2061, 5), [1969, 2020], [1955, 1960]],
)
def test_years_of_two_digits_stay_in_one_run(years):
    assert read("d,y\n" + "".join(f"01.01.{year % 100:02},1\n" for year in years))[0].values == list(years)


def test_the_default_names_of_pandas_are_pointed_out():
    frame = pd.DataFrame([[0.5, 3.4], [0.7, 3.7], [0.9, 4]])
    assert "pandas" in read(frame.to_csv(index=False))[2]["header"]
    x, y, said = read(frame.to_csv())
    assert (x.values, y.values, said) == ([0.5, 0.7, 0.9], [3.4, 3.7, 4], {})


@pytest.mark.parametrize("names", ["X0,X1,TARGET", "a,b,output", "x1,x2,price", "response,a,b", "a,b,label"])
def test_the_output_is_known_by_its_name(names):
    x, y, _ = read(f"{names}\n8,0.5,126\n10,0.1,125\n12,0.7,127\n")
    assert (x.name in ("X0", "x1", "a"), len(y.name) > 2) == (True, True)


@pytest.mark.parametrize("names", [["Temp", "Current", "R0"], ["R0", "Temp", "Current"]])
def test_an_axis_of_a_grid_is_not_y(names):
    temp, current = (axis.ravel()[1:] for axis in np.meshgrid([0, 25, 45], [10, 20, 30, 40]))
    frame = pd.DataFrame({"Temp": temp, "Current": current, "R0": 1 / (temp + current)})
    assert [column.name for column in read(frame[names].to_csv(index=False))[:2]] == ["Temp", "R0"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "T (°C)", "año;señal", "“µs” ± €"])
def test_a_few_letters_are_enough_to_decode(text, encoding):
    assert text_of(f"{text}\n".encode(encoding)) == f"{text}\n"
