"""Workbooks in the xlsx format."""

import datetime
import io
import posixpath
import re
import zipfile
import zlib
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from mdpcore import progress
from mdpcore.errors import ModelError, name_rows, quoted
from mdpcore.formats.limits import check_bytes, tidy
from mdpcore.formats.questions import Inquiry
from mdpcore.formats.sheets.sheet import Sheet
from mdpcore.formats.sheets.text_guards import DECIMAL, unguarded
from mdpcore.model.table import label

MOST_SHEET_ROWS = 2**20 - 1
LONGEST_CELL = 32_767
MOST_SPANNED = 12_000_000  # a sheet is held as a full rectangle of cells, however few are filled

_RECALCULATE = "Open it in a spreadsheet program, recalculate it (Ctrl+Shift+F9 in LibreOffice) and save it."

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)([0-9]{1,12})["'][^<>]*(?<!/)>""")
_UNCALCULATED = re.compile(
    rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_ZERO = re.compile(rb'<c r="(\w+)"[^<>]*><f[^<>]*(?:/>|>[^<]*</f>)<v>0</v></c>')
_FORMULA = re.compile(rb"<f[ />]")
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^<>]*\bhidden="(?:1|true)")[^<>]*?\br="([0-9]{1,9})"')


@dataclass(frozen=True)
class Tab:
    """A sheet of a workbook, with what its cells do not show.

    That is hidden rows, the cell of a formula without a value, and that of a formula whose 0 is in doubt.
    """

    sheet: Sheet
    hidden: list[int]
    uncalculated: str
    doubtful: str

    def settled(self, inquiry: Inquiry) -> Sheet:
        if self.uncalculated:
            raise ModelError(
                f"Cell {quoted(self.uncalculated)} holds a formula that was never calculated. {_RECALCULATE}"
            )
        if self.doubtful:
            finding = f"Cell {quoted(self.doubtful)} and all other formulas are 0, as if never calculated."
            inquiry.require("zero_formulas", {True: "are right"}, None, f"{finding} {_RECALCULATE}")
        hidden = np.isin(self.sheet.lines, self.hidden)
        lines = self.sheet.lines[hidden].tolist()
        cause = f"{name_rows(lines)}: hidden in the workbook, by hand or by a filter."
        if not lines or inquiry.require(
            "hidden_rows", {True: "are read", False: "are left out"}, None, cause
        ):
            return self.sheet
        inquiry.note_left_out(lines, "hidden")
        return self.sheet.take(~hidden)


def read_tabs(data: bytes, inquiry: Inquiry) -> dict[str, Tab]:
    """The visible sheets that hold anything, by name."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        _check_size(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        if unseen := [quoted(name) for name in book.sheet_names if name not in shown]:
            inquiry.notes.append(f"Hidden sheets left out: {', '.join(unseen[:8])}.")
        parts, settings, tabs = _parts(archive), archive.read("xl/workbook.xml"), {}
        for name in shown:
            progress.report(0.1)
            content = archive.read(parts[name])
            tabs[name] = Tab(
                _cells(book.get_sheet_by_name(name, load_merged_cells=True)),
                list(map(int, _HIDDEN_ROW.findall(content))),
                *_stale_formulas(content, settings),
            )
    except ModelError:
        raise
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        KeyError,
        ElementTree.ParseError,
        RuntimeError,
        ValueError,
    ) as error:
        raise ModelError(f"The workbook is damaged or cut short ({error}). Save it again.") from None
    return {name: tab for name, tab in tabs.items() if len(tab.sheet)}


def _stale_formulas(content: bytes, settings: bytes) -> tuple[str, str]:
    """The cell of a formula that was never calculated, and that of one which may not have been.

    A program that cannot calculate writes no value, or writes 0 and asks for a calculation on opening.
    LibreOffice keeps those zeros and drops the request, so that only their being all 0 tells of it.
    """
    if not (formulas := len(_FORMULA.findall(content))):
        return "", ""
    if blank := _UNCALCULATED.search(content):
        return blank[1].decode(), ""
    zeros = _ZERO.findall(content)
    if zeros and re.search(rb"""fullCalcOnLoad=["'](?:1|true)""", settings):
        return zeros[0].decode(), ""
    return "", zeros[0].decode() if len(zeros) == formulas and b'appName="Calc"' in settings else ""


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where each sheet stands in the archive."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{part}"))
        for part in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    paths = {link.attrib["Id"]: posixpath.join("/xl", link.attrib["Target"])[1:] for link in links}
    return {
        sheet.attrib["name"]: paths[link]
        for sheet in book.iterfind("{*}sheets/*")
        for key, link in sheet.items()
        if key.endswith("}id")
    }


def _check_size(archive: zipfile.ZipFile) -> None:
    """Refuse what would fill the memory."""
    check_bytes(sum(part.file_size for part in archive.infolist()), "Unpacked, the file")
    if "xl/workbook.xml" not in archive.namelist():
        raise ModelError(
            "The file is an archive, but no xlsx workbook. Unpack it, or save it as xlsx or CSV."
        )
    for part in archive.infolist():
        with archive.open(part) as file:
            content = file.read(part.file_size + 1)
        if b"sheetData" not in content:
            continue
        height, letters = 0, set()
        for cell in _FILLED_CELL.finditer(content):
            height = max(height, int(cell[2]))
            letters.add(cell[1])
        last = max(letters, key=lambda name: (len(name), name), default=b"A").decode().upper()
        width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(last[:8])))
        if height * width > MOST_SPANNED:
            raise ModelError(
                f"A sheet reaches to column {last[:8]} and row {height:,}, past the limit of "
                f"{MOST_SPANNED:,} cells. Delete what stands far from the table."
            )


def _cells(sheet: CalamineSheet) -> Sheet:
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():  # a merged label holds for all its rows
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    progress.report(0.3)
    margin = sheet.start[1] if sheet.start else 0
    return Sheet.from_lists(enumerate((row[margin:] for row in rows), 1))


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return tidy(cell)
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return label(cell)


def xlsx_bytes(frame: pd.DataFrame, numbers: tuple[str, ...] = ()) -> bytes:
    """The table as a workbook. Its text columns are formatted as text, so that a typed 1/3 is no date."""
    from xlsxwriter import Workbook

    if len(frame) > MOST_SHEET_ROWS:
        raise ModelError(
            f"A sheet holds {MOST_SHEET_ROWS:,} rows, and the table has {len(frame):,}. Use CSV."
        )
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet, as_text, bold = book.add_worksheet(), *map(book.add_format, ({"num_format": "@"}, {"bold": 1}))
        sheet.freeze_panes(1, 0)
        for at, (name, cells) in enumerate(frame.items()):
            sheet.set_column(at, at, 14, None if cells.dtype.kind in "iuf" else as_text)
            sheet.write_string(0, at, str(name), bold)
            texts = cells.astype("str").fillna("")
            if (texts.str.len() > LONGEST_CELL).any():
                raise ModelError(f"A spreadsheet's cell holds {LONGEST_CELL:,} characters. Use CSV.")
            texts = texts.mask(unguarded(texts) != texts, "'" + texts)  # text that itself looks guarded
            numeric = texts.str.fullmatch(DECIMAL) & (cells.dtype.kind in "iuf" or name in numbers)
            for row, (text, is_number) in enumerate(zip(texts.tolist(), numeric.tolist(), strict=True), 1):
                if is_number and abs(float(text)) < 1e300:
                    sheet.write_number(row, at, float(text), book.formats[0])
                elif text:
                    sheet.write_string(row, at, text)
    return file.getvalue()
