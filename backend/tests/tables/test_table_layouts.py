"""Text tables in awkward layouts, encodings and languages."""

import datetime

import pytest
from babel.dates import format_date

from approxlab import Refusal
from approxlab.tables import read_table
from approxlab.tables.columns import Conventions
from approxlab.tables.months import LANGUAGES

X, Y = [0.5, 1.5, 2.5, 3.5], [1.25, 2.5, -0.75, 4]
ROWS = "0.5,1.25\n1.5,2.5\n2.5,-0.75\n3.5,4\n"
SPACED = ROWS.replace(",", " ")
LONGER = "".join(f"{k},{k * k},{-k}\n" for k in range(10, 30))


def read(text, encoding="utf-8", **conventions):
    table = read_table(text.encode(encoding), Conventions(**conventions))
    return table.columns[table.x], table.columns[table.y], {note.code: note.message for note in table.warnings}


def year_of(*day):
    start, end = (datetime.datetime(day[0] + shift, 1, 1) for shift in (0, 1))
    return day[0] + (datetime.datetime(*day) - start) / (end - start)


@pytest.mark.parametrize(
    "text",
    [
        "0,5, 1,25\n1,5, 2,5\n2,5, -0,75\n3,5, 4,0\n",
        "x, y\n0,5, 1,25\n1,5, 2,5\n2,5, -0,75\n3,5, 4\n",
        "x,y\n0,5,\t1,25\n1,5,\t2,5\n2,5,\t-7,5e-1\n3,5,\t4\n",
        "".join(line + "," * 400 + "\n" for line in f"x,y\n{ROWS}".split()),
        "Length,2500,,0.5,1.25,\nInterval,1e-3,,1.5,2.5,\n,,,2.5,-0.75,\nSource,CH1,,3.5,4,\n",
        "Model,TDS,,0.5,1.25\nLength,2500,,1.5,2.5\nInterval,0.1,,2.5,-0.75\nGain,3,,3.5,4\n",
        "Length,2500,Points,0.5,1.25\nInterval,0.1,s,1.5,2.5\nGain,2,,2.5,-0.75\n,,,3.5,4\n",
        "setting,value,,a,b\ngain,7,,0.5,1.25\noffset,2,,1.5,2.5\nrate,9,,2.5,-0.75\nspan,1,,3.5,4\n",
        "time,x,y,z\n0.5,1.25,7,9\n1.5,2.5,3,9.1\n2.5,-0.75,8,9.2\n3.5,4,1,9.3\n",
        "x,y,z,time_s\n1.25,7,9,0.5\n2.5,3,9.1,1.5\n-0.75,8,9.2,2.5\n4,1,9.3,3.5\n",
        "t,x\n" + ROWS,
        "time,x,y\n1,0.5,1.25\n2,1.5,2.5\n3,2.5,-0.75\n4,3.5,4\n",
        "name,u,v,w\nA,0.5,1.25,1\nB,1.5,2.5,2\nC,2.5,-0.75,3\nD,3.5,4,4\n",
        "range,0,10\nlimits,2,3\nwindow,3,4\nx,y\n" + ROWS,
        "##########\n#Attention!\nx,y\n##########\n" + ROWS,
        "gain,offset\n7,9\n\nx,y\n" + ROWS,
        "x,y\n0.5,1.25\n1.5,2.5\n\nx,y\n2.5,-0.75\n3.5,4\n",
        "x,y\n0.5,1.25\n1.5,2.5\nsensor went offline, then restarted\n2.5,-0.75\n3.5,4\n",
        "x,y\n0.5,1.25\n1.5,2.5\n2.5,-0.75\n\nafter lunch\n3.5,4\n",
        "x;y\n０，５;１２５％\n１，５;2,5\n2,5;-0,75\n3,5;4\n",
    ],
)
def test_x_and_y_are_found(text):
    x, y, _ = read(text)
    assert (x.values, y.values) == (X, Y)


def test_commas_that_may_do_two_jobs_are_never_read_silently():
    with pytest.raises(Refusal, match="'-0'"):
        read("0,5,1,25\n1,5,-0,75\n")
    assert "4 columns of whole numbers" in read("0,5,1,25\n1,5,2,75\n")[2]["separator"]
    assert read("a,b,c\n1,5, 2\n2,7, 3\n")[1].values == [5, 7]
    assert read("1,5, 2\n2,7, 3\n", decimal="point")[1].values == [5, 7]


@pytest.mark.parametrize(
    "text",
    [
        f"Run A\nx,y\n{ROWS}\nRun B\nt,v\n10,100\n20,200\n30,300\n",
        f"Run 1\nx,y\n{ROWS}\nRun 2\nx,y\n{ROWS}",
        f"x,y\n{ROWS}x,y\n{ROWS}",
        f"x,y\n{ROWS}\nRun B\n10,100\n20,200\n30,300\n",
        f"x,y\n{ROWS}\n{LONGER}",
        f"x,y\n{ROWS}t,v\n10,100\n20,200\n",
        f"x,y\n{ROWS}\nx2,y2\n10,100\n20,200\n",
        f"x,y\n{ROWS},\nSecond run,\n{ROWS}",
        f"x,y\n{ROWS}\ntime of day,wind speed,gust\n{LONGER}",
        f"x y\n{SPACED}\nt u v\n{LONGER.replace(',', ' ')}",
        f"x y\n{SPACED}\nt u v\n1 2 3\n2 3 4\n3 4 5\n",
        f"Run 1\nx y\n{SPACED}\nRun 2\nx y\n{SPACED}",
        f"# x y\n{SPACED}\n\n# second run\n{SPACED}",
    ],
)
def test_the_first_of_two_tables_is_read_alone(text):
    x, y, said = read(text)
    assert (x.name, x.values, y.name, y.values) == ("x", X, "y", Y)
    assert "Another table follows" in said["another_table"]


def test_first_rows_that_are_all_errors_are_not_the_header():
    x, _, _ = read(f"x,y\n#DIV/0!,#DIV/0!\n#REF!,#REF!\n{ROWS}")
    assert (x.name, x.values) == ("x", [None, None, *X])


def test_x_that_starts_again_after_an_empty_line_is_pointed_out():
    x, _, said = read(f"x,y\n{ROWS}\n{ROWS}")
    assert x.values == X + X
    assert "line 7" in said["restart"]


@pytest.mark.parametrize(
    "text",
    [
        f"# time level\n# s m\n{SPACED}",
        f"# Tank test\n# time level\n# [ms] [mm/s]\n{SPACED}",
        f"% time,level\n% sec,kPa\n{ROWS}",
        f"# time level\n# taken on the second rig\n{SPACED}",
        f"Results of the tank test\n# time level\n{SPACED}",
        f"time,level\nmeasured on the second rig\n{ROWS}",
        f"time,level\nmeasured on Monday, by the second team\n{ROWS}",
        f"A title,\ntime,level\nfirst note,\nsecond note,\n\n{ROWS}",
        f"time level\nmeasured on the second rig\n{SPACED}",
        f"time,level\nrig 2, by Ann\n{ROWS}",
        f"Operator,Ann\ntime,level\n{ROWS}",
    ],
)
def test_names_are_found_above_units_and_notes(text):
    x, y, _ = read(text)
    assert (x.name, x.values, y.name, y.values) == ("time", X, "level", Y)


def test_a_title_or_a_setting_is_not_taken_for_names():
    assert read(f"# Tank test\n# h V\n{SPACED}")[0].name == "h"
    assert read(f"Operator,Ann\ndays since the start,level\n{ROWS}")[0].name == "days since the start"
    assert read(f"time,level\ns,mm\nmeasured on the second rig\n{ROWS}")[1].name == "level (mm)"


@pytest.mark.parametrize("fault", ["#DIV/0!", "#N/A", "#WERT!", "#NV", "#¡VALOR!", "Err:502", "-inf", "n.d."])
@pytest.mark.parametrize("faults_first", [False, True])
def test_a_column_that_is_mostly_errors_is_still_y(fault, faults_first):
    cells = [fault] * 6 + Y if faults_first else Y + [fault] * 6
    _, y, _ = read("t,ratio,check\n" + "".join(f"{k},{cell},{9 - k}\n" for k, cell in enumerate(cells)))
    assert (y.name, y.values) == ("ratio", [None if cell == fault else cell for cell in cells])


@pytest.mark.parametrize(
    "text",
    [
        "year,month,level\n2023,11,1.25\n2023,12,2.5\n2024,1,-0.75\n2024,2,4\n",
        "Monat;Jahr;Pegel\nNov;2023;1,25\nDez;2023;2,5\nJan;2024;-0,75\nFeb;2024;4\n",
        "yr,mo,level\n23,11,1.25\n23,12,2.5\n24,1,-0.75\n24,2,4\n",
        "2023 11 1.25\n2023 12 2.5\n2024 1 -0.75\n2024 2 4\n",
        "level,day,month,year\n1.25,1,11,2023\n2.5,1,12,2023\n-0.75,1,1,2024\n4,1,2,2024\n",
        "1 novembre 2023 1.25\n1 décembre 2023 2.5\n1 janvier 2024 -0.75\n1 février 2024 4\n",
        "d,y\nnov.-23,1.25\ndéc.-23,2.5\njanv.-24,-0.75\nfevr.-24,4\n",
        "d;y\nNov 23;1,25\nDez 23;2,5\nJän 24;-0,75\nFeb 24;4\n",
        "d,y\nnoviembre de 2023,1.25\ndiciembre de 2023,2.5\nenero de 2024,-0.75\nfebrero de 2024,4\n",
        "d,y\n2023年11月,1.25\n2023年12月,2.5\n２０２４年１月,-0.75\n2024年2月1日,4\n",
    ],
)
def test_months_rise_through_the_new_year(text):
    x, y, _ = read(text)
    assert x.values == pytest.approx([year_of(2023, 11, 1), year_of(2023, 12, 1), 2024, year_of(2024, 2, 1)], abs=1e-9)
    assert y.values == Y


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("year,quarter,v\n2023,4,1\n2024,1,2\n2024,2,3\n", [year_of(2023, 10, 1), 2024, year_of(2024, 4, 1)]),
        ("year,week,v\n2020,52,1\n2020,53,2\n2021,1,3\n", [0, 7, 14]),
        ("year,doy,v\n2023,364,1\n2023,365,2\n2024,1,3\n", [0, 1, 2]),
        ("year,month,day,hour,v\n2024,2,29,12,1\n2024,2,30,0,2\n2024,3,1,6,3\n", [0.5, None, 1.25]),
        ("date,time,v\n2024-01-01,12:00,1\n2024-01-01,18:00,2\n2024-01-02,06:00,3\n", [0.5, 0.75, 1.25]),
        ("year,n,v\n2020,3,1\n2021,7,2\n2022,5,3\n", [2020, 2021, 2022]),
        ("mois,v\nnovembre,1\ndécembre,2\njanvier,3\n", [11, 12, 13]),
        ("run,u,v\nSet 10,5,1\nSet 11,6,2\nSet 12,7,3\n", [5, 6, 7]),
        ("t,v\n-0:30,1\n36:00:00,2\n120:15:00,3\n", [-0.5, 36, 120.25]),
        ('t,v\n12:00:00,1\n"1 day, 4:00:00",2\n2 days 00:30:00,3\n', [12, 28, 48.5]),
    ],
)
def test_other_parts_of_dates_and_durations(text, expected):
    x, y, _ = read(text)
    assert x.values == pytest.approx(expected, abs=1e-9)
    assert y.values == [1, 2, 3] or y.name == "n"


@pytest.mark.parametrize("language", [name for name in LANGUAGES.split() if name not in ("ar", "he")])
def test_dates_are_read_as_each_language_writes_them(language):
    days = [(2023, month, 2 * month) for month in range(1, 13)]
    for style in ("long", "d MMM y"):
        text = "".join(f"{format_date(datetime.date(*day), style, language)}\t{day[1]}.5\n" for day in days)
        assert read(text)[0].values == pytest.approx([year_of(*day) for day in days], abs=1e-9)


def test_a_month_that_is_unknown_or_differs_between_languages_is_named():
    with pytest.raises(Refusal, match="'listopada' is number 10 in one language and 11 in another"):
        read("d,y\n1 listopada 2023,1\n2 listopada 2023,2\n")
    assert "its month is not known" in read("d,y\n1 Brumaire 2023,1\n2 Frimaire 2023,2\n")[2]["text_column"]


@pytest.mark.parametrize("price", ["£{}", "{} €", "€{}", "{}\u00a0€"])
def test_windows_1252_keeps_its_currencies(price):
    _, y, _ = read("x;Coût (£)\n" + "".join(f"{k};{price.format(k + 5)}\n" for k in range(3)), "cp1252")
    assert (y.name, y.values) == ("Coût (£)", [5, 6, 7])


@pytest.mark.parametrize(
    ("names", "encoding"),
    [("時間,高さ", "cp932"), ("时间,高度", "gbk"), ("시간,높이", "cp949"), ("Ѓ,Ќ", "cp1251"), ("čas,šť", "cp1250")],
)
def test_numbers_survive_any_encoding(names, encoding):
    x, y, _ = read(f"{names}\n{ROWS}", encoding)
    assert (x.values, y.values) == (X, Y)
