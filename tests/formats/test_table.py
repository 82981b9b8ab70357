"""Transition tables as people, Windows and spreadsheets save them."""

import datetime
import io
import unicodedata
import zipfile
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter

from mdpcore import MDP, ModelError, read, read_project, solve
from mdpcore.formats import understand
from tests.formats.samples import BODY, HEADER, MOVES, ROWS, TABLE, assumed, moves, opened, refusal, workbook
from tests.models import CASES, EXPECTED, case


def each_line(change):
    return "".join(change(at, line) + "\n" for at, line in enumerate(TABLE.splitlines()))


SAVED = {
    "Windows line ends": TABLE.replace("\n", "\r\n"),
    "old Mac line ends": TABLE.replace("\n", "\r"),
    "doubled line ends": TABLE.replace("\n", "\r\r\n"),
    "no last line end": TABLE.strip(),
    "byte-order mark": TABLE.encode("utf-8-sig"),
    "UTF-16 with tabs": TABLE.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": TABLE.replace(",", ";").replace(".", ","),
    "quoted decimal commas": TABLE.replace("0.7", '"0,7"').replace("0.3", '"0,3"').replace("2.5", '"2,5"'),
    "aligned with spaces": TABLE.replace(",", "   "),
    "no-break spaces": TABLE.replace(",", "\u00a0"),
    "padded": TABLE.replace(",", " , "),
    "all quoted, and padded": each_line(lambda _, line: '"' + line.replace(",", '", "') + '"'),
    "Markdown": each_line(
        lambda at, line: f"| {line.replace(',', ' | ')} |" + "\n|:--|---|---|--:|--:|" * (not at)
    ),
    "code fence": f"```csv\n{TABLE}```\n",
    "Excel's separator line": "sep=;\n" + TABLE.replace(",", ";"),
    "title": "Moves from new to worn\nExported, 2024-03-01\n\n" + TABLE,
    "title, with spaces between the columns": "Moves from new to worn\n" + TABLE.replace(",", " "),
    "two header rows": "from,,to,,\n" + TABLE,
    "units": HEADER + "-,-,-,%,$\n" + BODY,
    "empty rows": TABLE.replace("10\nworn", "10\n\n,,,,\n  \nworn") + ",,,,\n",
    "comments": "# made by hand\n" + TABLE.replace("10\nworn", "10\n# worn, at last\nworn"),
    "header as a comment": "# " + TABLE,
    "repeated header": TABLE.replace("10\nworn", f"10\n{HEADER}worn"),
    "total and footnote": TABLE + "Total,,,3,16.5\n\nSource: our own records\n",
    "pandas index": each_line(lambda at, line: f"{at - 1 if at else ''},{line}"),
    "R row names": each_line(lambda at, line: f'"{at}",{line}' if at else line),
    "extra column": each_line(lambda at, line: f"{line},{at or 'batch'}"),
    "closing separator": each_line(lambda _, line: line + ","),
    "reversed columns": each_line(lambda _, line: ",".join(reversed(line.split(",")))),
    "percentages in the header": TABLE.replace("ty,", "ty (%),")
    .replace("0.7", "70")
    .replace("0.3", "30")
    .replace(",1,", ",100,"),
    "currency": TABLE.replace(",10", ",$10.00").replace("-6", "-$6").replace("2.5", "2.5 €"),
    "invisible padding": TABLE.replace("fix,new", "fix\0,new\u200b"),
    "kept as text by a formula": TABLE.replace("0.7", '="7/10"'),
    "each line in one cell": each_line(lambda _, line: f'"{line}"'),
    "workbook of whole lines": workbook(model=[[line] for line in TABLE.splitlines()]),
    "workbook": workbook(model=ROWS),
    "workbook with notes and a margin": workbook(
        notes=[["Read me"]], model=[["Title"], [], *([None, *r] for r in ROWS)]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving(way):
    assert moves(opened(SAVED[way])) == MOVES


@pytest.mark.parametrize(
    "header",
    [
        "idstatefrom,idaction,idstateto,probability,reward",
        "State,Action,New State,Probability,Reward",
        '"from_state","action","to_state","prob","Reward ($)"',
        "s,a,s',p,r",
        "Condition,Decision,Next condition,Chance,Profit",
        'S,A,S′,"T(s,a,s′)","R(s,a,s′)"',
        "Current state,Decision,Next-State,Transition probability,Immediate reward",
    ],
)
def test_header_names(header):
    assert moves(opened(f"{header}\n{BODY}")) == MOVES


@pytest.mark.parametrize("name", EXPECTED)
def test_cases(name):
    assert read(CASES / f"{name}.csv").fingerprint == case(name).fingerprint


def test_a_cost_column_is_negated():
    mdp = opened(TABLE.replace("reward", "Cost"))
    assert mdp.costs
    assert moves(mdp) == [(*move[:4], -move[4]) for move in MOVES]


def test_labels_stay_text():
    mdp = opened(HEADER + 'NA,a,01,1,0\n01,a,1,1,0\n1,a,#1,1,0\n#1,a,"(0, 1)",1,0\n"(0, 1)",a,null,1,0\n')
    assert mdp.states == ("NA", "01", "1", "#1", "(0, 1)", "null")


def test_accents_are_composed():
    assert opened(f"from,to\né,x\nx,{unicodedata.normalize('NFD', 'é')}\n").states == ("é", "x")


def test_encodings():
    assert opened("from,to\nusé,neuf\n".encode("cp1252")).states == ("usé", "neuf")
    assert opened("from,to\nда,нет\n".encode("cp1251"), encoding="cp1251").states == ("да", "нет")
    assert "encoding='cp1250'" in refusal("from,to\n状態,終了、＝\n".encode("cp932") + b"\x81\x8d,\x90\x9d\n")
    assert "encoding" in refusal("from,to\né,x\n", encoding="no-such")


def test_every_problem_is_named_by_its_line():
    text = "Title\n\n" + HEADER + 'a,x,b,0.9,1\n\nb,x,a,2-Jan,"one\nmore"\nb,y,,1,1\nb,z,a,1,1e999999999\n'
    found = refusal(text).splitlines()
    assert [line.split(":")[0].split(",")[0] for line in found if line.startswith("Row")] == [
        f"Row {number}" for number in (4, 6, 6, 8, 9)
    ]
    assert "is a date" in found[1]
    assert len(read_project(text.encode()).draft.rows) == 4


def test_unknown_headers_are_asked_about():
    text = "von,Wahl,nach,Anteil,Ertrag\n" + BODY
    assert [question.key for question in understand(text).open_questions] == HEADER.strip().split(",")
    answers = dict(zip(HEADER.strip().split(","), text.split()[0].split(","), strict=True))
    assert moves(opened(text, **answers)) == MOVES
    assert "picked twice" in refusal(text, **answers | {"action": "von"})
    assert '"nah" does not fit' in refusal(text, **answers | {"next_state": "nah"})
    assert "no option" in refusal(text, colums=1)


def test_columns_without_a_header_are_asked_about():
    answers = {name: f"column {at}" for at, name in enumerate(HEADER.strip().split(","), 1)}
    assert "state='column 1'" in refusal(BODY)
    assert moves(opened(BODY, **answers)) == MOVES


def test_a_column_that_may_be_the_reward_is_not_dropped_silently():
    text = TABLE.replace("reward", "income")
    assert '"income"' in refusal(text)
    assert moves(opened(text, reward="income")) == MOVES
    assert not opened(text, reward=None).rewards.any()


def test_a_reward_beside_a_cost_is_asked_about():
    text = each_line(lambda at, line: f"{line},{1 if at else 'cost'}")
    assert '"reward" and "cost"' in refusal(text)
    assert list(opened(text, reward="cost").rewards) == [-1] * 4


@pytest.mark.parametrize(
    ("cell", "other", "mark", "value"),
    [
        ("1,000", "2.5", ".", 1000),
        ("1,250", "2", ",", 1.25),
        ("1.000", "2,5", ",", 1000),
        ("1.000", "2", ",", 1000),
        ("$1,000", "2", ".", 1000),
    ],
)
def test_decimals_or_thousands(cell, other, mark, value):
    text = f"from;to;reward\na;b;{cell}\nb;a;{other}\n"
    assert "Row 2" in refusal(text)
    assert opened(text, decimal=mark).rewards[0] == value


def test_other_numbers_settle_the_mark():
    assert list(opened("from;to;reward\na;b;1.250\nb;a;0.5\n").rewards) == [1.25, 0.5]
    assert list(opened("from;to;reward\na;b;1,250\nb;a;0,5\n").rewards) == [1.25, 0.5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("2.5", "2,5"), "Row 4: the values do not fit"),
        (TABLE.replace(",", " ").replace(" fix", ""), "Row 5: the values do not fit"),
        (TABLE.replace("fix", '"fix'), "Row 5: a quotation mark"),
        (TABLE + "wor", "Row 6: the next state is blank"),
        (HEADER, "no rows"),
        ("", "empty"),
        ("hello", "no columns"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), "xls"),
        (bytes(range(256)), "not text"),
        (workbook(model=ROWS)[:900], "damaged"),
    ],
    ids=range(11),
)
def test_refusals(text, cause):
    assert cause in refusal(text)


def test_a_row_that_may_be_cut_short():
    assert assumed(TABLE.removesuffix(",-6\n"), "Row 5: there are fewer values").rewards[-1] == 0


def test_moves_are_not_taken_for_units_or_footnotes():
    assert 'Row 2: the probability "p"' in refusal(HEADER + "a,x,b,p,r\n" + BODY)
    assert "Row 6: the next state is blank" in refusal(TABLE + "New York")


def test_a_missing_file(tmp_path):
    with pytest.raises(ModelError, match=r"absent\.csv"):
        read(tmp_path / "absent.csv")


def test_stacked_models():
    text = "state,action,next_state,idoutcome,probability,reward\n" + "".join(
        f"a,x,{target},{model},0.5,{model}\n" for target in "ab" for model in (1, 2, 3)
    )
    assert '"idoutcome" stacks 3 models' in refusal(text)
    assert list(opened(text, model=2).rewards) == [2, 2]


def test_a_terminated_move_ends_the_episode():
    mdp = opened("state,action,next_state,prob,reward,done\na,x,b,1,1,False\nb,x,a,1,2,True\n")
    assert solve(mdp, 0.5).values["a"] == 2


def test_blank_states_repeat_on_request():
    text = HEADER + "new,run,new,0.7,10\n,,worn,0.3,10\nworn,run,worn,1,2.5\n,fix,new,1,-6\n"
    assert "Rows 3, 5: the state is blank" in refusal(text)
    assert moves(opened(text, fill_down=True)) == MOVES


def test_a_look_alike_that_would_end_the_episode_is_asked_about():
    text = TABLE.replace("fix,new", "fix,New")
    assert '"New" looks like "new", but has no rows' in refusal(text)
    assert moves(opened(text, merge_alike=True)) == MOVES
    assert opened(text, merge_alike=False).states == ("new", "worn", "New")


@pytest.mark.parametrize(("old", "new"), [("worn,fix", "worn.,fix"), ("worn,run", "worn,RUN")])
def test_labels_that_look_alike(old, new):
    assumed(TABLE.replace(old, new), "looks like")
    assert moves(opened(TABLE.replace(old, new), merge_alike=True)) == MOVES


def test_next_states_saved_as_floats():
    assert opened("state,next_state\n1,2.0\n2,1.0\n").states == ("1", "2")


def test_a_data_frame_is_read_like_a_file():
    frame = pd.DataFrame(MOVES, columns=["From", "Action", "To", "P", "Reward"])
    assert (
        moves(opened(frame))
        == moves(opened(frame.set_index("From")))
        == moves(opened(frame.iloc[[3, 0, 1, 2]]))
        == MOVES
    )


def test_workbook_cells():
    def spoil(book):
        book.active["D2"], book.active["E3"] = datetime.datetime(2024, 1, 3), "#DIV/0!"

    found = refusal(workbook(spoil, model=ROWS))
    assert 'Row 2: the probability "2024-01-03" is a date' in found
    assert "Row 3: the reward" in found
    assert '"E2" holds a formula' in refusal(
        workbook(lambda book: book.active.cell(2, 5, "=5*2"), model=ROWS)
    )
    assert moves(opened(workbook(lambda book: book.active.merge_cells("A2:A3"), model=ROWS))) == MOVES


def test_a_formula_that_stands_as_zero_is_refused():
    def written(value):
        file = io.BytesIO()
        with xlsxwriter.Workbook(file) as book:
            book.add_worksheet("notes").write("A1", "=1+1")
            sheet = book.add_worksheet()
            for at, row in enumerate(ROWS):
                sheet.write_row(at, 0, row)
            sheet.write_formula("E2", "=5*2", None, value)
        return file.getvalue()

    assert '"E2" holds a formula' in refusal(written(0))
    assert moves(opened(written(10))) == MOVES


def test_formulas_that_libreoffice_left_at_zero_are_asked_about():
    """Both were saved by LibreOffice, and hold =5*2 and =5-5."""
    stale, calculated = (
        Path(__file__).parent / "libreoffice" / n for n in ("resaved.xlsx", "calculated.xlsx")
    )
    assert '"E2" and all other formulas are 0' in refusal(stale)
    assert opened(stale, zero_formulas=True).rewards.tolist() == [0, 0]
    assert opened(calculated).rewards.tolist() == [10, 0]


def test_hidden_rows_are_asked_about():
    book = workbook(
        lambda book: book.active.row_dimensions.group(6, hidden=True),
        model=[*ROWS, ["new", "sell", "gone", 1, 9]],
    )
    assert "Row 6: hidden" in refusal(book)
    assert len(moves(opened(book, hidden_rows=True))) == 5
    assert moves(opened(book, hidden_rows=False)) == MOVES
    assert understand(book, hidden_rows=False).notes == ("Row 6 of the file: left out, as hidden.",)


def test_parameters_are_declared_by_their_values():
    project = read_project(TABLE.replace("0.7", "1-p").replace("0.3", "p").replace("-6", "-1e0*fee").encode())
    made = project.with_parameters(p=0.3, fee=6)
    assert moves(made.mdp) == MOVES
    assert [(each.low, each.high) for each in made.draft.parameters.values()] == [("0", "1"), ("-100", "100")]
    with pytest.raises(ModelError, match=r'no parameter "e0"\. The project has: p, fee'):
        project.with_parameters(e0=1)


def test_nan_is_no_reward():
    frame = pd.DataFrame(MOVES, columns=ROWS[0]).replace({"reward": {2.5: float("nan")}})
    assert refusal(frame) == 'Row 4: the column "reward" holds NaN. If that is 0, use fillna(0).'
    assert "Row 4" in refusal(frame.rename(columns={"reward": "gain"}), reward="gain")
    with pytest.raises(ModelError, match="fillna"):
        MDP(frame)


def test_moves_above_the_header_are_no_title():
    assert 'Row 1: "worn scrap new 1 0" is no part' in refusal("worn,scrap,new,1,0\n" + TABLE)


def test_several_tables_in_a_workbook():
    book = workbook(first=ROWS[:3], second=ROWS)
    assert "sheet='first' or 'second'" in refusal(book)
    assert moves(opened(book, sheet="second")) == MOVES


def test_limits():
    assert "50 MB" in refusal(bytes(51 * 2**20))
    assert "2,000,000" in refusal(b"from,to\n" + b"a,b\n" * 2_100_000)
    assert "100,000" in refusal("from,to\n" + "".join(f"a,{number}\n" for number in range(100_000)))
    assert "16,384 cells" in refusal("a," * 20_000)
    assert "column XFD" in refusal(workbook(lambda book: book.active.cell(10**6, 16384, 1), model=ROWS))
    file = io.BytesIO(workbook(model=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(51 * 2**20))
    assert "Unpacked" in refusal(file.getvalue())


@pytest.mark.parametrize(
    ("start", "row"),
    [
        ("from,to\n", "{0},{1}\n"),
        ("", "{0} {1} {{}}\n"),
        ('{"format": "mdp-explorer", "version": 2, "rows": [', '["{0}", "", "{1}", "", ""],\n'),
    ],
)
def test_too_many_states_are_refused_before_the_end_is_read(start, row):
    """The fault in the last line would be met first by a reader that split all the text."""
    rows = "".join(row.format(state, state + 1) for state in range(250_000))
    assert "limit of 100,000 states" in refusal(f'{start}{rows}"never closed')


def test_the_lines_of_long_notes_are_not_counted_as_states():
    rows = "".join(f'a,b,"see\nbook {at},page {at}\nthere"\n' for at in range(110_000))
    assert opened("from,to,notes\n" + rows).states == ("a", "b")
