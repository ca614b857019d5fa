"""Measurements, and the CSV files that hold them."""

import csv
from pathlib import Path
from typing import NamedTuple, TextIO

VERSION = "1"
COPY = "(copy)"  # stands in the place of a variant for the device-to-device copy


class Result(NamedTuple):
    device: str
    operator: str
    dtype: str
    shape: str
    variant: str
    microseconds: float
    rate: float
    unit: str
    correct: bool


COLUMNS = ["version", *Result._fields]


class Writer:
    """Writes each row at once, so that an interrupted sweep keeps what it measured."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._rows = csv.writer(file)
        self._rows.writerow(COLUMNS)

    def write(self, result: Result) -> None:
        self._rows.writerow([VERSION, *(f"{cell:.6g}" if isinstance(cell, float) else cell for cell in result)])
        self._file.flush()


def read(path: Path) -> list[Result]:
    with path.open(newline="", encoding="utf-8") as file:
        rows = csv.reader(file)
        try:
            if next(rows, None) != COLUMNS:
                raise ValueError(f"the columns should be {','.join(COLUMNS)}")
            return [_parse(row) for row in rows if row]
        except (ValueError, csv.Error) as error:
            raise ValueError(f"{path}:{rows.line_num}: not the explorer's CSV: {error}") from error


def _parse(row: list[str]) -> Result:
    version, device, operator, dtype, shape, variant, microseconds, rate, unit, correct = row
    if version != VERSION:
        raise ValueError(f"its version is {version}, not {VERSION}")
    return Result(device, operator, dtype, shape, variant, float(microseconds), float(rate), unit, correct == "True")
