"""Writes test/fixtures/tables/ with pandas, pyarrow and openpyxl: three made-up applications in each binary format."""
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather as feather
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904

OUT = Path(__file__).parent.parent / "fixtures" / "tables"

# The columns of HUPD's 2022 metadata that hold a field, and one that does not.
frame = pd.DataFrame(
    {
        "application_number": ["09876543", "14123456", "15000001"],
        "filing_date": pd.to_datetime(["2001-06-07", "2014-01-04", "2016-02-29"]),
        "examiner_full_name": ["DE LA PEÑA, ANA M", None, "CENTRAL, DOCKET"],
        "examiner_art_unit": ["2161", "3711", "OPAP"],
        "confirm_number": [1234.0, 2345.0, None],
        "appl_status_desc": pd.Categorical(
            ["Patented Case", "Abandoned  --  Failure to Respond to an Office Action", None]
        ),
        "patent_number": [7000001.0, None, None],
        "invention_title": ["Rotor & <hub>", "Zäune", "Valve"],
        "small_entity_indicator": ["UNDISCOUNTED", "SMALL", "MICRO"],
        "date_application_published": pd.to_datetime(["2002-12-12", "2015-07-09", None]),
        "main_ipcr_label": ["G06F1730", "", "B60R21231"],
        "ipcr_labels": ["G06F1730,H04L2906", "", "B60R21231"],
        "foreign": [0, 1, 0],
        "continuation": [1, 0, 0],
        "decision": ["CONT-PENDING", "REJECTED", "PENDING"],
        "decision_as_of_2020": ["CONT-ACCEPTED", "REJECTED", "PENDING"],
    }
)

frame.to_feather(OUT / "metadata.feather", compression="lz4", chunksize=2)
frame.to_feather(OUT / "zstd.feather", compression="zstd")
frame.to_parquet(OUT / "metadata.parquet", row_group_size=2)
table = feather.read_table(OUT / "metadata.feather")
with pa.ipc.new_stream(str(OUT / "metadata.arrow"), table.schema) as stream:
    stream.write_table(table)

# A workbook as a person keeps one: notes first, a title, a margin, two sheets of rows, numbers as numbers.
book = openpyxl.Workbook()
book.epoch = CALENDAR_MAC_1904
book.active.title = "Notes"
book.active.append(["Title", "Our filings"])
for name, part in [("Older", frame[:1]), ("Newer", frame[1:]), ("Hidden", frame)]:
    sheet = book.create_sheet(name)
    sheet.append(["Filings"])
    sheet.append([])
    sheet.append([None, *frame.columns])
    for row in part.astype({"application_number": int}).itertuples(index=False):
        sheet.append([None, *(None if pd.isna(value) else value for value in row)])
book["Older"]["I4"] = CellRichText(TextBlock(InlineFont(b=True), "Rotor"), " & <hub>")
book["Hidden"].sheet_state = "hidden"
book.save(OUT / "metadata.xlsx")
