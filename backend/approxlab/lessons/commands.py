"""What the `approxlab` command does with lessons, besides serving them. Each function returns the exit status."""

import io
import sys
from pathlib import Path

from approxlab.lessons.checking import faults_of
from approxlab.lessons.folder import Folder
from approxlab.lessons.library import Library
from approxlab.lessons.marking import rows_for, write_marks
from approxlab.number_text import counted


def check_lessons(path: Path) -> int:
    """Check a folder of lessons, or one file."""
    readings = Folder(path).readings() if path.is_dir() else Folder(path.parent).readings(only=path.name)
    files = faults = 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A fault may quote a sign that the console's code page lacks.
    for reading in readings:
        files, earlier = files + 1, faults
        for fault in faults_of(reading):
            faults += 1
            print(fault, flush=True)
        if faults == earlier:
            print(f"{reading.file}: ok, {counted(len(reading.steps), 'step')}", flush=True)
    print(f"{counted(faults, 'fault')} in {counted(files, 'file')}." if files else f"{path} holds no .md file.")
    return int(faults > 0 or not files)


def mark(hand_ins: Path, folder: Path | None, output: Path | None) -> int:
    """Write the marks to `output`, or else print them."""
    library = Library(folder).edition().whole
    for fault in library.faults:
        print(fault, file=sys.stderr)
    rows = list(rows_for(hand_ins, library.lessons, leaving_out=output))
    table = io.StringIO()
    write_marks(rows, library.lessons, table)
    # Without the byte order mark, Excel misreads names that are not ASCII.
    content = table.getvalue().encode("utf-8-sig")
    try:
        (output.write_bytes if output else sys.stdout.buffer.write)(content)
    except OSError as error:
        print(f"Cannot write {output}: {error.strerror}.", file=sys.stderr)
        return 1
    marked = sum(row.marks is not None for row in rows)
    print(f"Marked {marked} of {counted(len(rows), 'file')}.", file=sys.stderr)
    return 0
