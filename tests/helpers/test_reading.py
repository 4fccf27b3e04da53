"""Files as people save them give the clean result, or a message that names the cause."""

import calendar
import csv
import io
import re
import tracemalloc
import zipfile
from datetime import datetime, time, timedelta

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import read_xy
from helpers.reading import File, read_table, sheets

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "x,y\n1.5,1200\n-2.25,30.5\n3,0.125\n"
EXPECTED = [[1.5, -2.25, 3], [1200, 30.5, 0.125]]
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'x,y\n"1,5",1200\n"-2,25","30,5"\n3,"0,125"\n',
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Results\n\n" + CLEAN,
    "title with a comma": "Results, spring term\n" + CLEAN,
    "title wider than the table": "Run 3, room 2, morning, dry\n" + CLEAN,
    "details above": "Station,north\nYears,2019,2020\n\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n\n,\n"),
    "case and spaces": CLEAN.replace("x,y", " X , Y "),
    "comment mark": "# " + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n").replace("y,", "y"),
    "index column": ",x,y\n0,1.5,1200\n1,-2.25,30.5\n2,3,0.125\n",
    "optional notes": 'x,y,note\n1.5,1200\n-2.25,30.5,"a; b,\nc"\n3,0.125,\n',
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": "x;y\n1,5;1.200\n-2,25;30,5\n3;0,125\n",
    "thousands spaces": CLEAN.replace("1200", "1\u202f200"),
    "runs of blanks": "Title\n-------\n\n  x     y\n---- ----\n 1.5  1200\n-2.25 30.5\n3\t0.125\n",
    "blanks under prose": "# We measured x and y here\n#  x  y\n" + CLEAN[4:].replace(",", " "),
    "quoted names": 'x\ty who\n1.5  1200\t"a b"\n-2.25  30.5\t"c"\n3  .125\t"d e"\n',
    "blanks inside names": "Place name  x  y\nA b  1.5  1200\nC  -2.25  30.5\nD e f  3  .125\n",
    "blanks and a flag": "z x y\n--- 1.5 1200\n--- -2.25 30.5\n7 3 .125 Provisional\n",
    "a column given twice": "x,y,x\n1.5,1200,1.5\n-2.25,30.5,-2.25\n3,0.125,3\n",
    "R's row names": '"x" "y"\n"1" 1.5 1200\n"2" -2.25 30.5\n"3" 3 0.125\n',
    "pandas' row numbers": "    x     y\n0  1.5  1200\n1 -2.25  30.5\n2  3  0.125\n",
    "names in single quotes": CLEAN.replace("x,y", "'x','y'"),
    "statistics beside the table": "x,y,,,\n1.5,1200,,Total,2\n-2.25,30.5,,Mean,1\n3,.125,,,\n",
    "units as words": CLEAN.replace("y\n", "y\nseconds,millimetres\n"),
    "units": CLEAN.replace("y\n", "y\ncm,10^6 sq km\n"),
    "units in brackets": CLEAN.replace("y\n", "y\n(years),[euro]\n"),
    "groups above the names": "Inputs,Outputs\n" + CLEAN,
    "Average as an answer": "mood,x,y\nAverage,1.5,1200\nGood,-2.25,30.5\nAverage,3,0.125\n",
    "shares as labels": "dose,x,y\n25%,1.5,1200\n50%,-2.25,30.5\n75%,3,0.125\n",
    "Max as a name": "who,x,y\nA,1.5,1200\nB,-2.25,30.5\nMax,3,0.125\n",
    "a word in another column": "z,x,y\n1,1.5,1200\nlost,-2.25,30.5\n2,3,0.125\n",
    "a stray quotation mark": 'x,y,who\n1.5,1200,"Big" A\n-2.25,30.5,"B\n3,0.125,C\n',
    "a later sheet": lambda: workbook(
        [["a", "b"], ["c", 1]], [["x", "y"], *zip(*EXPECTED, strict=True)]
    ),
    "typeset minus, exponent": CLEAN.replace("-", "−").replace("1200", "1.2E+3"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def table_of(content, *names, sheet=None, header=None):
    data = content.encode() if isinstance(content, str) else content
    return read_table(File(data, "upload"), names, sheet, header)


def points_of(content, x="x", y="y"):
    return table_of(content, x, y).points(x, y)


def year_of(moment):
    elapsed = (moment - datetime(moment.year, 1, 1)).total_seconds()
    return moment.year + elapsed / 86400 / (365 + calendar.isleap(moment.year))


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_equals_the_clean_one(saved, form):
    content = SAME_AS_CLEAN[form]() if callable(SAME_AS_CLEAN[form]) else SAME_AS_CLEAN[form]
    x, y = read_xy(saved(content), "x", "y")
    assert x.dtype == y.dtype == float
    assert [x.tolist(), y.tolist()] == EXPECTED
    # An upload has to find the header without being told any name.
    points = table_of(content).points("x", "y")
    assert ([points.x.tolist(), points.y.tolist()], points.warnings) == (EXPECTED, [])


def test_an_accent_saved_by_windows_does_not_stop_the_numbers(saved):
    path = saved("Größe;Température °C;Ort\r\n1,5;2;Köln\r\n3;4;Zürich\r\n".encode("cp1252"))
    np.testing.assert_array_equal(read_xy(path, "größe", "Température °C"), [[1.5, 3], [2, 4]])


def test_a_workbook_with_a_cover_sheet_a_title_and_dates(saved):
    days = [datetime(2024, 1, 2), datetime(2023, 3, 4, 12)]
    rows = [["Title"], [], [None, "Day", "y"], [None, days[0], 1.234], [], [None, days[1], "2,5"]]
    x, y = read_xy(saved(workbook([["Read me"]], rows)), "day", "y")
    assert x == pytest.approx([year_of(day) for day in days], abs=1e-10)
    assert y.tolist() == [1.234, 2.5]


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%B %d, %Y"]
    + ["%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%dT01:00+01:00", "%m/%d/%Y %I:%M %p", "%b-%d-%Y"],
)
def test_dates_become_fractional_years(form):
    days = [datetime(2024, 2, 1), datetime(1969, 12, 31), datetime(2023, 7, 2)]
    text = "x,y\n" + "".join(f'"{day.strftime(form)}",1\n' for day in days)
    x = points_of(text).x
    assert x == pytest.approx([year_of(day) for day in days], abs=1e-10)


@pytest.mark.parametrize("month", ["2024-03", "Mar 2024", "03/2024", "2024M03", "2024 MAR"])
def test_a_month_stands_for_its_first_day(month):
    x = points_of(f"x,y\n{month},1\n").x
    assert x == pytest.approx([2024 + 60 / 366], abs=1e-10)


def test_rows_with_a_missing_value_are_dropped_and_counted(saved):
    path = saved(CLEAN + "4,\nNA,5\n\n,\n?,n/a\n6\n")
    with pytest.warns(UserWarning, match="Dropped 4 of 7 rows") as caught:
        np.testing.assert_array_equal(read_xy(path, "x", "y"), EXPECTED)
    assert caught[0].filename == __file__


NAMED = "who,x,y\na,1.5,1200\nb,-2.25,30.5\nc,3,0.125\n"
WITH_A_WARNING = [
    (CLEAN + "4,***\n5,:\n", r"2 of 5 rows .* '\*\*\*' in row 5, ':' in row 6"),
    (CLEAN + "4,12 kg\n5,inf\n6,1e999\n", "'12 kg' in row 5, 'inf' in row 6, '1e999' in row 7"),
    (CLEAN + "4,nan\n", "'nan' in row 5"),
    (CLEAN + "4,NA\n" * 9, "9 of 12 rows"),
    (CLEAN.replace("y\n", "y\nno data,no data\n"), "'no data' in row 2"),
    (CLEAN.replace("1200\n", "1200\nabsent,ill\n"), "'absent' in row 3"),
    (CLEAN.replace("1200\n", "1200\n\nx,y\n"), "'x' in row 4"),
    (CLEAN + "\nNotes\nSource: us\nDraft\nSee above\n", "4 of 7 rows .* 'Notes' in row 6"),
    (CLEAN + "\nu,v\n" + "7,8\n" * 9, "10 rows below the first table: 'u,v' in row 6"),
    (CLEAN + "Second run\nx,y\n7,8\n", "below the first table: 'x,y'"),
    (CLEAN + "4,5,6\n", "1 row with too few or too many cells: '4,5,6' in row 5"),
    ("x,y,z\n" + "7\n8,\n" * 4 + CLEAN[4:].replace("\n", ",1\n"), "8 of 11 rows"),
    ("x,y,z,w\n" + "7,,1\n" * 4 + CLEAN[4:].replace("\n", ",1,2\n"), "4 rows with too few"),
    (NAMED.replace("y\n", "y\nS,NA,NA\n"), "'NA' in row 2"),
    (NAMED + "Smith, J,4,5\n", "too many cells"),
    ("x y z\n1.5 1200 1\n-2.25 30.5 2\n7 8\n3 .125 4\n", "'7 8' in row 4"),
    ("height,place\n52.5,13\n\n" + CLEAN, "1 row above the header: '52.5,13' in row 2"),
    (NAMED + "TOTAL:,2,1231\n", "1 row of totals or statistics: 'TOTAL:, 2, 1231' in row 5"),
    (NAMED.replace("c,", "Subtotal,-1,1230\nc,"), "'Subtotal"),
    (NAMED + "Average,0.75,410\n", "'Average"),
    (NAMED + "Total (3),2,1231\nClass average,1,410\n", "2 rows of totals"),
    (NAMED + "\nMittelwert,0.75,410.2\nStreuung,2.7,684\n", "2 rows of totals"),
    (NAMED + "Min,-2.25,0.125\nMax,3,1200\n", "2 rows of totals"),
    (NAMED + "\nAvg,1,410\nStd dev,2,600\nCount,3,3\n", "3 rows of totals"),
]


@pytest.mark.parametrize(("content", "warning"), WITH_A_WARNING)
def test_a_row_that_is_no_observation_is_dropped_and_quoted(content, warning):
    for points in (points_of(content), table_of(content).points("x", "y")):
        assert [points.x.tolist(), points.y.tolist()] == EXPECTED
        assert re.search(warning, " ".join(points.warnings))


@pytest.mark.parametrize("form", ["World,9,13\n{}", "{}North and south,9,13\n", "{},9,13\n"])
def test_a_total_is_known_by_its_sum_whatever_its_label(form):
    points = points_of("who,x,y\n" + form.format("a,1,2\nb,3,4\nc,5,7\n"))
    assert points.y.tolist() == [2, 4, 7] and "totals" in points.warnings[0]


def test_a_long_plain_file_keeps_its_row_numbers_and_its_late_faults():
    text = "Title\nwho,x,y\n" + "".join(f"p{i},{i},{i / 4}\n" for i in range(400))
    assert points_of(text).rows.tolist() == list(range(3, 403))
    assert points_of(text + "\nq,1,2\n").rows[-1] == 404
    for late in ("Total,1,2", "q,1,inf", "q,1,2,3", "q,1_0,2"):
        points = points_of(text + late)
        assert len(points.x) == 400 and "row 403" in points.warnings[0]


@pytest.mark.parametrize("separator", [",", ";", "\t", "   "])
@pytest.mark.parametrize("title", ["", "Sunspots of the year\n"])
def test_a_file_without_a_header_keeps_its_first_row(separator, title):
    table = table_of(title + "2001,8.3,-1\n2002,18.3,-1\n2003,26.7,-1\n".replace(",", separator))
    assert table.header == 0
    assert table.points("(column 1)", "(column 2)").y.tolist() == [8.3, 18.3, 26.7]


def test_a_sentence_far_above_the_data_is_no_header():
    assert (
        table_of("# Three words here\n" + "# Four more words follow\n" * 5 + "1 2 3\n" * 4).header
        == 0
    )


def test_years_as_names_need_not_be_asked_for():
    rows = "".join(f'"L{i}","C{i}","","","","{50 + i}.5","{60 + i}.5",\n' for i in range(6))
    top = '"Data Source","Indicators",\n\n"Last Updated Date","2024-06-28",\n\n'
    table = table_of(top + '"Country","Code","1960","1961","1962","2000","2020",\n' + rows)
    assert table.header == 5 and table.points("2000", "2020").y[0] == 60.5


def test_the_sheet_and_the_header_can_be_given(saved):
    first, second = [["x", "y"], [1, 2], [2, 3]], [[0, 1], [5, 6], [], ["x", "y"], [7, 8]]
    path = saved(workbook(first, second))
    assert read_xy(path, "x", "y")[1].tolist() == [2, 3]
    with pytest.warns(UserWarning, match="above the header"):
        assert read_xy(path, "x", "y", sheet="sheet2", header=4)[1].tolist() == [8]
    assert read_xy(saved("0,1\n5,6\n"), "0", "1", header=1)[1].tolist() == [6]
    assert read_xy(saved("0,1\n5,6\n"), "(column 1)", "(column 2)", header=0)[1].tolist() == [1, 6]
    for wrong, message in [
        ({"sheet": "Data"}, "No sheet .* 'Data'. It has: 'Sheet', 'Sheet1', 'Sheet2'"),
        ({"header": 9}, "no table .* below row 9"),
        ({"header": -1}, "header"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_xy(saved(workbook(first, second)), "x", "y", **wrong)


def test_times_of_day_become_hours_and_quarters_years():
    assert points_of("x,y\n0:30,1\n13:45:36,2\n12:15 AM,3\n").x == pytest.approx([0.5, 13.76, 0.25])
    book = workbook([["x", "y"], [time(6, 30), 1]])
    assert points_of(book).x.tolist() == [6.5]
    assert points_of(workbook([["x", "y"], [timedelta(hours=30), 2]])).x.tolist() == [30]
    assert points_of("x,y\n2024-Q1,1\n2024 Q3,2\n").x == pytest.approx([2024, 2024 + 182 / 366])


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ([371.1, 373.3, -99.99, 375.8], "-99.99"),
        ([7, 150, 88, 1189, 120, 90, -200, -200], "-200"),
        ([-3.5, 12, 30.1, 9999.9], "9999.9"),
        ([-3, 1, 4, -32768, -32768], "-32768"),
        ([-1, -1, 0, 1, 1], None),
        ([0, 0, 0, 210, 230, 250], None),
        ([1, 10, 100, 1000, 1000], None),
        ([61, 75, 88, 99], None),
    ],
)
def test_a_likely_code_for_missing_is_named_and_kept(values, code):
    points = points_of("x,y\n" + "".join(f"{i},{value}\n" for i, value in enumerate(values)))
    assert points.y.tolist() == values
    assert [f"holds {code}," in warning for warning in points.warnings] == [True] * bool(code)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x;y\n1;1.234\n2;5.678\n", "'y', row 2: '1.234' is ambiguous"),
        ('x,y\n1,900\n2,"1,234"\n', "'y', row 3: '1,234' is ambiguous"),
        ("x\ty\n1\t1,234\n", "'y', row 2: '1,234' is ambiguous"),
        (workbook([["x", "y"], [1, 2.5], [2, "1,234"]]), "'y', row 3: '1,234' is ambiguous"),
        ("x;y\n1;1.5\n2;1.234\n3;3,5\n", "'y', row 3: '1.234' is ambiguous"),
        ("x,y\n01/02/2024,1\n03/04/2024,2\n", "'x', row 2: '01/02/2024' is ambiguous"),
        ("x,y\n31/01/2024,1\n02/28/2024,2\n02/03/2024,3\n", "row 4: '02/03/2024' is ambiguous"),
        ("x,y\n2024-02-30,1\n", "'x', row 2: '2024-02-30' is not a number or a date"),
        ("x,y\n2024-13-01,1\n", "'x', row 2: '2024-13-01' is not a number or a date"),
        ("x,y\n1/31/24,1\n", "'x', row 2: '1/31/24' has no century"),
        ("x,y\nJan-00,1\n", "'x', row 2: 'Jan-00' has no century"),
        ("Title\n\nx,y\n1,2\n\n3,12 kg\n4,13 kg\n", "'y', row 6: '12 kg' is not a number"),
        ("x,y\n165 cm,65 kg\n170 cm,70 kg\n", "'x', row 2: '165 cm' is not a number"),
        ("x,y\n1,inf\n", "'y', row 2: 'inf' is not a number"),
        (workbook([["x", "y"], [1, True]]), "'y', row 2: 'True' is not a number"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Row 2, like most, does not have the header's 2 cells"),
        ("x,y\n1,2,5\n2,4,5\n", "Row 2, like most"),
        ("x,y\nFiat,2,5\nFord,4,5\n", "Row 2, like most"),
        ("a,b\n1,2\n", "No column is named 'x'. Choose from: 'a', 'b'"),
        ("x,y,y\n1,2,3\n", r"More than one .* 'y \(column 2\)', 'y \(column 3\)'"),
        ("x,y\n1,\n,2\n", "No row has a value in both"),
        ("x,y\n", "Found no table"),
        ("1,2\n3,4\n", r"Choose from: '\(column 1\)'"),
        ("x\n1\n2\n", "Found no table"),
        ("", "Found no table"),
        ("\ufeff", "Found no table"),
        (CLEAN.encode("utf-16"), "UTF-16.*Save it as CSV UTF-8"),
        (workbook([["x", "y"]])[:500], "as a workbook"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_doubtful_file_gets_a_message_with_its_cause(saved, content, message):
    with pytest.raises(ValueError, match=message):
        read_xy(saved(content), "x", "y")


def test_a_date_saved_as_a_count_of_days_is_not_taken_for_a_number():
    with pytest.raises(ValueError, match="'Date', row 2: '45296' looks like a spreadsheet's count"):
        points_of("Date,y\n45296,1\n", "date")


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file at .*absent.csv"):
        read_xy(tmp_path / "absent.csv", "x", "y")
    with pytest.raises(ValueError, match="Cannot open"):
        read_xy(tmp_path, "x", "y")


def test_columns_keep_their_names_and_the_usable_ones_are_known():
    table = table_of(b"<b>car</b>,$ per $,day,x,X,\nfiat,1,2024-01-05,3,4,\nford,NA,,5,6,\n")
    assert list(table.columns) == ["<b>car</b>", "$ per $", "day", "x", "X"]
    assert list(table.kinds) == [1, 2, 3, 4]
    assert table.points("x", "X").y.tolist() == [4, 6]


def test_names_that_are_numbers_can_be_asked_for(saved):
    path = saved("country,2019,2020\na,1,2\nb,3,4\n")
    np.testing.assert_array_equal(read_xy(path, "2019", "2020"), [[1, 3], [2, 4]])


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.tuples(*[st.floats(-1e12, 1e12)] * 2), max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
)
def test_any_floats_come_back_exactly(pairs, separator, mark):
    pairs = [*pairs, (0.5, 0.25)]
    text = io.StringIO()
    rows = [[repr(value).replace(".", mark) for value in pair] for pair in pairs]
    csv.writer(text, delimiter=separator).writerows([["x", "y"], *rows])
    points = points_of(text.getvalue())
    assert list(zip(points.x, points.y, strict=True)) == pairs


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text('xy12.,;\t"\n\r -/é', max_size=40))
def test_any_text_gives_finite_numbers_or_one_of_our_messages(text):
    try:
        points = points_of(f"x,y\n{text}")
    except ValueError as error:
        assert str(error).startswith(("Column ", "Row ", "No ", "Found no", "Cannot read"))
    else:
        assert np.isfinite([points.x, points.y]).all()


def test_a_hundred_thousand_rows_load():
    text = "x,y\n" + "".join(f"{row},{row / 4}\n" for row in range(100_000))
    points = points_of(text)
    np.testing.assert_array_equal([points.x, 4 * points.y], [np.arange(100_000)] * 2)


def inflated_archive():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(sheets.MAX_UNPACKED_BYTES + 1))
    return file.getvalue()


def far_cell(place, value):
    """Fifty rows and one coloured cell, in a workbook that does not declare its size."""
    book, file, bare = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in [("x", "y"), *((i, i * i) for i in range(50))]:
        book.active.append(row)
    book.active[place] = value
    book.active[place].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    book.save(file)
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(bare, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, re.sub(b"<dimension[^>]*>", b"", source.read(name)))
    return file.getvalue() if value is None else bare.getvalue()


@pytest.mark.slow
def test_empty_cells_count_toward_no_limit():
    assert len(points_of(far_cell("A1048576", None)).x) == 50
    assert len(points_of(far_cell("XFD3", None)).x) == 50
    assert len(points_of(CLEAN + ",\n" * 1_000_000).x) == 3


def test_a_far_value_is_refused_in_little_memory():
    data = far_cell("XFD100000", 1)
    tracemalloc.start()
    with pytest.raises(ValueError, match="limit of 1,000 columns"):
        points_of(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "unit"),
    [
        (lambda: b"1" * (sheets.MAX_BYTES + 1), "bytes"),
        (lambda: b"x,y\n" + b"1,2\n" * sheets.MAX_ROWS, "rows"),
        (lambda: b"x,y\n1,2\n" + b"1," * sheets.MAX_COLUMNS + b"1", "columns"),
        (lambda: b"x,y\n" + (b"1," * 99 + b"1\n") * (sheets.MAX_CELLS // 100 + 1), "cells"),
        (inflated_archive, "bytes when unpacked"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, unit):
    with pytest.raises(ValueError, match=rf"upload: it is over the limit of [\d,]+ {unit}\."):
        points_of(make())
