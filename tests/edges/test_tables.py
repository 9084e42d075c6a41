"""A table gives the clean file's values however it was saved, or is refused by place."""

import csv
import io
import random
import re

import pytest

from refboost.edges.tables import read_table
from refboost.values.errors import InputError

CLEAN = "size,town,class\n1.5,Köln,yes\n,Orléans,no\n-2000,,yes\n4,Köln,no\n"
VALUES = {
    "size": [1.5, None, -2000.0, 4.0],
    "town": ["Köln", "Orléans", None, "Köln"],
    "class": ["yes", "no", "yes", "no"],
}
HEAD, *ROWS = CLEAN.splitlines()


@pytest.fixture
def read(tmp_path):
    def from_content(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return from_content


def plain(table):
    return {n: [v if v == v else None for v in c.tolist()] for n, c in table.columns.items()}


def numbered(head):
    return "\n".join([head, *(f"{number},{row}" for number, row in enumerate(ROWS))])


SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace("Köln", ' "Köln" '),
    "title": "My survey\n\n" + CLEAN,
    "title with a comma": "Survey, May 2020\n" + CLEAN,
    "title as wide as the table": "Survey, May, final\n\n" + CLEAN,
    "padded title": "Survey,,\nMade:,today,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows": HEAD + "\n" + ",\n".join(ROWS) + ",",
    "missing words": CLEAN.replace("\n,", "\n-,").replace(",,", ",?,"),
    "thousands": CLEAN.replace("-2000", '"\u22122,000"'),
    "pandas": numbered("," + HEAD),
    "pandas twice": "\n".join(
        [f",Unnamed: 0,{HEAD}", *(f"{n},{n},{r}" for n, r in enumerate(ROWS))]
    ),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "write.csv2": numbered('"",' + HEAD).replace(",", ";").replace(".", ","),
    "write.csv": numbered('"",' + HEAD),
    "write.table with commas": numbered(HEAD),
    "write.table": '"size" "town" "class"\n"1" 1.5 "Köln" "yes"\n"2" NA "Orléans" "no"\n'
    '"3" -2000 NA "yes"\n"4" 4 "Köln" "no"\n',
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_values(read, way):
    assert plain(read(SAVED[way])) == VALUES


@pytest.mark.parametrize("first", [0, 2, 3])
def test_without_a_header_no_row_is_lost(read, first):
    table = read("\n".join(ROWS[first:] + ROWS[:first]))
    assert list(plain(table).values()) == [v[first:] + v[:first] for v in VALUES.values()]
    assert list(table.columns) == ["column1", "column2", "column3"]


@pytest.mark.parametrize("separator", ",;\t")
def test_any_text_comes_back_as_written(read, separator):
    draw = random.Random(0)
    for _ in range(30):
        texts = [f"a{''.join(draw.choices(LETTERS, k=draw.randrange(30)))}z" for _ in range(8)]
        stream = io.StringIO()
        rows = [("text", "class"), *zip(texts, "pq" * 4, strict=True)]
        csv.writer(stream, delimiter=separator).writerows(rows)
        assert plain(read(stream.getvalue(), text=["text"]))["text"] == texts


LETTERS = 'abc  ,;|\t"\n\\é€Ã£中'


def test_lines_count_breaks_inside_quotes(read):
    table = read('Title\ntext,class\n"a\r\nb",x\n\nNA,y\n', text=["text"])
    assert table.lines == (3, 6)
    assert plain(table)["text"] == ["a\nb", "NA"]


def test_the_description_says_how_the_file_was_read(read):
    assert read(("Survey\n" + SAVED["semicolons"]).encode("cp1252")).description == (
        "Read as Windows-1252, separated by semicolons, with a decimal comma.",
        "Line 1 is skipped as a title.",
        "Line 2 is the header.",
        "Rows: 4. Number columns: 1.",
        "Categories: 'town'.",
        "Label: 'class'.",
        "Missing cells: 2, in 'size', 'town'.",
    )


def test_labels_keep_their_spelling(read):
    labels = ["1", "01", "None", "NA", "9007199254740993"]
    content = "y,x\n" + "".join(f"{label},0\n" for label in labels)
    assert list(read(content, label="y", categorical=["y"]).labels) == labels


def test_values_that_look_alike_stay_apart_if_asked(read):
    table = read(CLEAN + "1,KÖLN,Yes.\n", categorical=["all", "class"])
    assert "'yes', 'Yes.' are kept apart" in " ".join(table.description)
    assert plain(table)["town"][-2:] == ["Köln", "KÖLN"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "1.0", "+1", "1.00e+00", "-0.0", "01", "1e1"], ["1"] * 4 + ["0", "01", "1e1"]),
        (["1", "1,0", "2,00"], ["1", "1", "2"]),
        (["TRUE", "true", "No", "no"], ["TRUE", "TRUE", "No", "No"]),
        (["très bon", "tre\u0300s\xa0 bon"], ["très bon"] * 2),
    ],
)
def test_spellings_of_one_value_are_one_class(read, cells, values):
    assert list(read("x;y\n" + "".join(f"1;{cell}\n" for cell in cells)).labels) == values


def test_thousands_in_a_label_are_not_taken_for_a_whole_number(read):
    assert list(read("x;y\n0,5;1.000\n1;2,0\n").numeric_labels()) == [1000, 2]


@pytest.mark.parametrize(
    "content",
    [
        "1,a\n2,b\n3,b\n",
        "?,?,a\n1,2,b\n2,3,c\n",
        "sep=;\n1,5;a\n2,5;b\n",
        "sunny,hot,no\nsunny,cold,no\nrain,mild,yes\n",
    ],
)
def test_a_tiny_table_keeps_its_first_row(read, content):
    assert len(read(content).lines) == content.count("\n") - content.count("sep=")


def test_a_usual_name_shows_the_header(read):
    assert list(read("text,spam\nbuy now,spam\nhello there,ham\n").columns) == ["text", "spam"]


def test_long_lines_are_read_up_to_the_limit(read):
    text = "word" * 40_000
    assert plain(read(f"text,class\n{text},a\nhi,b\n"))["text"] == [text, "hi"]
    with pytest.raises(InputError, match="100,001 columns is past the limit"):
        read("1," * 100_000 + "1\n")


def test_weights_and_text_are_not_the_default_label(read):
    assert read("y,words,w\na,hi there,1\n", text=["words"], numeric=["w"]).label == "y"


@pytest.mark.parametrize(
    "content",
    [
        "id,code,town,w,class\n7,1,Köln,1,1\n",
        "code,town,class\n1,Köln,1\n",
        "1,Köln,1,1\n",
        "code;town;w;class\n1,0;KÖLN;1;1,0\n",
    ],
)
def test_a_test_file_may_be_saved_in_another_way(read, content):
    training = read("code,town,w,class\n1,Köln,1,1\n2,Bonn,2,0\n", categorical=["code"])
    values = plain(read(content, like=training, numeric=["w"]))
    assert values | {"w": [1]} == {"code": ["1"], "town": ["Köln"], "w": [1], "class": ["1"]}


def test_without_a_header_a_test_file_needs_as_many_columns(read):
    with pytest.raises(InputError, match="it has 4 columns"):
        read("7,1.5,Köln,yes\n8,2,Köln,yes\n", like=read(CLEAN))


def test_labels_can_be_regression_targets(read):
    assert list(read("x;y\n1;0,5\n2;1.000,25\n").numeric_labels()) == [0.5, 1000.25]
    with pytest.raises(InputError, match="line 3, column 'y': '-'"):
        read("x,y\n1,2\n2,-\n").numeric_labels()


def test_options_settle_ambiguities(read):
    assert plain(read("x;y\n1.234;a\n", decimal=","))["x"] == [1234]
    assert plain(read("x;y\n1.234;a\n", decimal="."))["x"] == [1.234]
    assert list(read("0,1,2\n5,6,1\n", header=True).columns) == ["0", "1", "2"]
    assert read("0,1,2\n5,6,1\n", header=False).lines == (1, 2)
    assert plain(read("x,y\n2,a\n5more,b\n", categorical=["x"]))["x"] == ["2", "5more"]


def test_repeated_names_keep_both_columns(read):
    assert plain(read("x,x,y\n1,2,a\n")) == {"x": [1], "x (column 2)": [2], "y": ["a"]}
    with pytest.raises(InputError, match="several columns"):
        read("x,x,y\n1,2,a\n", label="x")


def test_a_test_file_takes_the_training_files_columns(read):
    training = read(CLEAN)
    table = read("class;town;size\nno;7;0,5\n", like=training)
    assert list(plain(table).items()) == [("size", [0.5]), ("town", ["7"]), ("class", ["no"])]
    with pytest.raises(InputError, match="lacks 'town' and adds 'city'"):
        read("size,city,class\n1,a,no\n", like=training)
    with pytest.raises(InputError, match="line 2, column 'size': 'big'"):
        read("size,town,class\nbig,a,no\n", like=training)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        *(
            (f"x,y\n1.5,a\n{cell},b\n3.5,a\n", f"line 3, column 'x': '{cell}' {problem}")
            for problem, cells in {
                "is not a number": ["1O", "oops", "1_0", "1.2.3", "#DIV/0!", "<3"],
                "is infinite": ["inf", "-Infinity"],
                "is too large": ["1e999"],
                "is an integer beyond": ["9007199254740993"],
            }.items()
            for cell in cells
        ),
        *(
            (f"x,y\n{form.format(1)},a\n{form.format(2)},b\n", "--categorical x")
            for form in ("{} kg", "{}%", "${}", "{} €", "{} m2", "USD {}", "({})")
        ),
        ("x;y\n1.234;a\n", "line 2, column 'x': '1.234' may be 1.234 or 1234"),
        ('x,y\n"1,234",a\n', "--decimal"),
        ('x,y\n0.5,a\n1.235,b\n"1,234",a\n', "line 4, column 'x': '1,234' may be thousands"),
        ("x;y\n0,5;a\n1,5;b\n2.5;a\n", "line 4, column 'x': '2.5' is not a number with a decimal"),
        ("0,1,2\n5,6,1\n", "--header or --no-header"),
        ("1,x,a\n2,3,b\n4,5,a\n", "--header or --no-header"),
        ("red,big,yes\nblue,small,no\n", "--header or --no-header"),
        ("0,1,label\n1.5,2,a\n2.5,3,b\n", "--header or --no-header"),
        ("buy it now please,spam\n" + "".join(f"see {c},ham\n" for c in "abcd"), "--no-header"),
        (CLEAN + "1,KÖLN,no\n", "line 6, column 'town': 'KÖLN' may be 'Köln'"),
        (CLEAN + "1,a,no.\n", "line 6, column 'class': 'no.' may be 'no'"),
        ("land,2019,2020\nChad,5,9\nPeru,7,3\n", "--header or --no-header"),
        ("land,x,y\nChad,5,9\nPeru,7,3\nTotal,12,12\n", "line 4, column 'land': 'Total'"),
        ("Mail,May\ntext,class\n" + "buy now,spam\nhi there,ham\n" * 2, "line 2 ('text', 'class')"),
        (CLEAN + "1,a\n", "line 6 ('1', 'a') has 2 cells"),
        (CLEAN + "1,5,a,no\n", "has 4 cells"),
        (CLEAN + CLEAN, "line 6 repeats the header"),
        (CLEAN + '1,a,"no\n2,b,yes\n', "line 6"),
        (CLEAN + "1,a,\n", "line 6, column 'class': '' is an empty label"),
        (CLEAN + "1,a,NA\n", "--categorical class"),
        ("x,y\n1.5,2,a\n2.5,3,b\n", "has 2 names"),
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x\n1\n2\n", "one column"),
        (b"PK\x03\x04\x00\x00", "save it as CSV"),
    ],
)
def test_refusals_name_the_place_and_the_fix(read, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(content)
