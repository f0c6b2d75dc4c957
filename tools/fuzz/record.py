"""ascsim run record.py -- DIRECTORY SCRIPT: keeps the tile IR of each kernel that a script builds.

Unlike --dump-passes, it keeps each kernel once, and as short as it can be.
"""
import hashlib
import pathlib
import re
import runpy
import sys

from ascsim import library

# Locations and indents are most of the text, and changing them finds little.
PADDING = re.compile(rb"^@.*\n|^ +| @\d+(?=( \{)?$)", re.MULTILINE)

directory, script = map(pathlib.Path, sys.argv[1:])
call = library.call


def recording_call(name: str, *args: object) -> None:
    if name == "ascsim_compile" and isinstance(args[0], bytes):
        text = PADDING.sub(b"", args[0])
        (directory / f"{script.stem}.{hashlib.sha1(text).hexdigest()[:8]}").write_bytes(text)
    call(name, *args)


library.call = recording_call
sys.argv = [str(script)]
sys.path.insert(0, str(script.parent))
runpy.run_path(str(script), run_name="__main__")
