"""Files as people save them, TeX as they write it, and text that stays text."""

import pytest
from bs4 import BeautifulSoup

from approxlab.lessons import read_lesson
from approxlab.lessons.library import Library
from approxlab.present.mathml import markup_of, tree_of
from lesson_files import EXAMPLE, lesson, reading_of


def page_of(text):
    return BeautifulSoup(read_lesson("a", lesson(text)).steps[0].html, "html.parser")


@pytest.mark.parametrize(
    "saved",
    [
        EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        EXAMPLE.replace("\n", "\r").encode(),
        EXAMPLE.encode("utf-16"),
        "\n\n" + EXAMPLE.replace("```toml", "``` TOML ").replace("## Predict", "##  Predict ##").rstrip(),
        "---\nauthor: me\n---\n" + EXAMPLE.replace("\n\n```toml", "\n```toml"),
    ],
    ids=["windows", "mac", "utf-16", "spaces", "front matter"],
)
def test_how_a_file_is_saved_makes_no_difference(tmp_path, saved):
    assert reading_of(tmp_path, saved).lesson == read_lesson("a", EXAMPLE)


def test_names_and_order(tmp_path):
    names = ["10 Last One.MD", "2_bumps.md", "3-intro.md", "4-intro.markdown", "2d.md", "Übung.md", "5.md"]
    for name in [*names, "README.md", "._2_bumps.md", "_draft.md", "notes.txt"]:
        (tmp_path / name).write_bytes(lesson("Caf\xe9").encode("cp1252"))
    served = Library(tmp_path).edition().public
    assert [each.name for each in served.lessons[-7:]] == [
        "bumps-2",
        "2d",
        "intro",
        "intro-2",
        "5",
        "last-one",
        "übung",
    ]
    assert "Café" in served.lessons[-1].steps[0].html
    assert not served.faults


def test_code_is_neither_a_heading_nor_settings_nor_a_number():
    code = "## Not a step\n### Nor a fold\n{{errors.sup}} $x\n"
    (step,) = read_lesson("a", lesson(f"```sh\n{code}```\n\n```toml\nname = 1\n```")).steps
    assert [each.text for each in BeautifulSoup(step.html, "html.parser")("code")] == [code, "name = 1\n"]


@pytest.mark.parametrize(
    "text",
    [
        "$$\\begin{aligned} a &= b \\\\[4pt] [c] &\\le d \\end{aligned}$$",
        "So\n$$\n\\begin{aligned}\na &= b\n\\\\ c &= d\n+ e\n\\end{aligned}\n$$\nholds.",
        "> $$\n> \\begin{cases} 1 & \\text{if $x > 0$} \\\\\n> 0 & \\text{otherwise} \\end{cases}\n> $$",
        "\\begin{align*} a &= b \\label{one} \\\\ c &= d \\end{align*}",
        "- So \\[ \\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix} \\] holds.",
    ],
)
def test_tex_in_rows_and_columns(text):
    (table,) = page_of(text)("mtable")
    assert [len(row("mtd")) for row in table("mtr")] == [2, 2]
    assert table.text.count(">") == text.count("x >")
    assert not set("$&\\") & set(table.text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"$\mathbb R \mathbf 1 \boldsymbol{w}$", "ℝ𝟏𝒘"),
        (r"$\newcommand{\R}{\mathbb{R}}$\(x \in \R\)", "x∈ℝ"),
        (r"$f'^2 \Big\langle \mathds{1} \big\} \text{a {b}\,c}$", "f′2⟨𝟙}a\xa0b\xa0c"),
        (r"$2e-1$", "2e−1"),
        (r"$x^{{2}}$ costs \$3, or $4.", "x2 costs $3, or $4."),
        (r"$\text{50\%}$", "50%"),
    ],
)
def test_tex_shows_what_it_means(text, shown):
    assert page_of(text).text.strip().replace("𝐰", "𝒘") == shown


def test_plain_places_write_tex_out():
    settings = r"""choices = ['$\frac{1}{\sqrt n}$', '$\varepsilon^{2d}$', "2*3*4", 5]""" + "\nanswer = 0"
    assert read_lesson("a", lesson(settings=settings)).steps[0].choices == ["1/√n", "ε^(2d)", "2*3*4", "5"]


def test_headings_and_the_summary_lose_their_markup():
    read = read_lesson("a", lesson().replace("Summary.", "A *b*\n[c](term:sup) <i>").replace("One", "**O** $x_1$"))
    assert (read.summary, read.steps[0].title) == ("A b c <i>", "O x_1")


MARKUP = ["<script>alert(1)</script>", '<img src="x" onerror="alert(1)">', "</mtext></math><b>&amp"]


def test_nothing_in_a_script_or_a_tag_is_markdown():
    markup = '<script>$(function(){ $("*a*") })</script> <a title="$x {{y}}"> <!-- $a -->'
    assert page_of(markup).text.strip() == markup


@pytest.mark.parametrize("markup", MARKUP)
@pytest.mark.parametrize("frame", ["%s", r"$\text{%s}$", r"$$\mbox{%s}$$", r"$\fbox{%s}$", r"$x \tag{%s}$", "`%s`"])
def test_html_is_shown_as_typed_and_is_no_fault(frame, markup):
    page = page_of(frame % markup)
    assert markup in page.text.replace("\xa0", " ")
    assert not page(["script", "img", "b"])


@pytest.mark.parametrize(
    "text",
    [
        r"$\href{javascript:alert(1)}{x}$",
        r"$\style{background:url(alert.png)}{x} \class{alert}{y}$",
        r"""$\color{red" onclick="alert(1)}{x}$""",
        "[x](javascript:alert(1)) <javascript:alert(1)> [y](JaVa&#x53;cript:alert(1)) [z](data:text/html,alert)",
    ],
)
def test_no_attribute_comes_from_the_text(text):
    assert not [tag for tag in page_of(text)() if "alert" in str(tag.attrs)]


@pytest.mark.parametrize(
    "path", ["../out.png", "%2e%2e/out.png", "link.png", "up/out.png", "ABSOLUTE", "a.md", "%00.png"]
)
def test_no_image_comes_from_outside_the_folder(tmp_path, path):
    (folder := tmp_path / "lessons").mkdir()
    (tmp_path / "out.png").write_text("secret")
    (folder / "link.png").symlink_to(tmp_path / "out.png")
    (folder / "up").symlink_to(tmp_path)
    reading = reading_of(folder, lesson(f"![x]({path.replace('ABSOLUTE', str(tmp_path / 'out.png'))})"))
    assert "<img" not in reading.lesson.steps[0].html
    assert ["The image" in fault.cause for fault in reading.faults] == [True]


def test_no_lesson_or_glossary_comes_from_outside_the_folder(tmp_path):
    (folder := tmp_path / "lessons").mkdir()
    for name, text in (("a.md", lesson("Unseen")), ("glossary.toml", 'a = "Unseen"')):
        (tmp_path / name).write_text(text)
        (folder / name).symlink_to(tmp_path / name)
    served = Library(folder).edition().public
    assert "Unseen" not in served.model_dump_json()
    assert ["outside the folder" in fault.cause for fault in served.faults] == [True, True]


SECRETS = """choices = ["a", "b"]\nanswer = 1\nexplanations = ["Secret", "[x](term:hint)"]
goal = [["errors.sup", "<", 1e-3]]\nsolution = { width = 4321 }\nwhy = '![](secret.png) $\\secret$'
claims = [["network.width", "<", 4321]]"""


@pytest.mark.parametrize(
    "text",
    [
        lesson(settings=SECRETS, head='withhold_solutions = true\n[terms]\nhint = "Secret"'),
        lesson(settings=SECRETS, head="withold_solutions = true"),
        lesson(settings=SECRETS, head='[terms]\nhint = "Secret"\nwithhold_solutions = true'),
        lesson(settings=SECRETS).replace("Summary.", "withhold_solutions = true"),
        lesson(f"```toml\n{SECRETS}\n```", head="withhold_solutions = true"),
    ],
    ids=["right", "mistyped", "among the terms", "outside its block", "two blocks"],
)
def test_what_is_withheld_never_leaves_even_by_a_slip(tmp_path, text):
    (tmp_path / "a.md").write_text(text)
    (tmp_path / "secret.png").write_text("")
    edition = Library(tmp_path).edition()
    theirs = [each for each in edition.public.lessons if each.name == "a"]
    sent = str([theirs, edition.public.faults, edition.images]).lower()
    assert "secret" not in sent
    assert "4321" not in sent
    assert "answer=1" not in sent
    assert edition.public.faults


@pytest.mark.parametrize(
    ("tex", "part"),
    [
        (r"\max(z, 0)", "<mi>max</mi><mo"),
        (r"a \operatorname{sgn} g", "</mspace><mi>sgn</mi><mspace"),
        (r"a \bmod b", "mod</mo>"),
        (r"\sup|f|", "<mi>sup</mi><mspace"),
        ("[-1, 1]", '<mo lspace="0" rspace="0">&#x02212;'),
        ("(a) - 1", "<mo>&#x02212;"),
        (r"\overline{ab}", "border-top"),
        ("1/m", '<mo lspace="0" rspace="0">'),
        (r"\Big(x\Big)^2", "<msup><mrow><mo minsize"),
    ],
)
def test_names_signs_rules_and_large_brackets_are_set_as_in_tex(tex, part):
    assert part in markup_of(tree_of(tex, display=False))
