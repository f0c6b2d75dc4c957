"""Reads what ascsim exports with Python's own parsers, checks it, and prints what it holds."""

import csv
import gzip
import json
import struct
import sys
import zlib
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Event = dict[str, Any]


def extent(event: Event) -> tuple[int, int]:
    """In whole nanoseconds, as Perfetto keeps it."""
    start = round(event["ts"] * 1000)
    return start, start + round(event.get("dur", 0) * 1000)


def check_nesting(track: list[Event]) -> None:
    open_until: list[int] = []
    for start, end in sorted(map(extent, track), key=lambda e: (e[0], -e[1])):
        while open_until and open_until[-1] <= start:
            open_until.pop()
        assert start <= end, f"a slice at {start} ns ends before it starts"
        assert not open_until or end <= open_until[-1], f"a partial overlap at {start} ns"
        open_until.append(end)


def check_arrows(events: list[Event], tracks: dict[int, list[Event]]) -> int:
    """Each arrow leaves a set and reaches a wait that names that set as its cause."""
    sets, waits = defaultdict(set), defaultdict(list)
    for tid, track in tracks.items():
        for event in track:
            args = event["args"]
            if args.get("kind") == "set":
                sets[tid, extent(event)[0]].add((args["launch"], args["id"]))
            elif args.get("kind") == "wait":
                waits[tid, (args["launch"], args.get("cause"))].append(extent(event))
    starts = {e["id"]: e for e in events if e["ph"] == "s"}
    steps = [e for e in events if e["ph"] == "t"]
    assert sorted(starts) == sorted(e["id"] for e in steps), "an arrow lacks an end"
    for step in steps:
        start, at = starts[step["id"]], extent(step)[0]
        assert any(first <= at <= last
                   for cause in sets[start["tid"], extent(start)[0]]
                   for first, last in waits[step["tid"], cause]), f"{step} joins nothing"
    return len(steps)


def read_trace(data: bytes) -> None:
    assert data.index(b'"profilingType":"op"') < data.index(b"[")
    document = json.loads(data.decode())
    events = document["traceEvents"]
    names = {(e["pid"], e["tid"]): e["args"]["name"] for e in events
             if e["name"] in ("process_name", "thread_name") and e["ph"] == "M"}
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            tracks[event["tid"]].append(event)
    for tid, track in sorted(tracks.items()):
        check_nesting(track)
        pid = track[0]["pid"]
        print(f"{names[pid, 0]} {names[pid, tid]}: {len(track)}")
        for event in track[:20]:
            print(" ", event["name"], *extent(event),
                  *(f"{key}={value}" for key, value in event["args"].items()))
    slices = [e for e in events if "kind" in e.get("args", {})]
    print(f"{len(slices)} slices, {check_arrows(events, tracks)} arrows")
    print(sum(e["name"] == "wait_flag" for e in slices), "flag waits")
    for finding in document["ascsim"]["findings"]:
        print("finding", finding["rule"], finding["message"], *(s["id"] for s in finding["sites"]))


def read_svg(data: bytes) -> None:
    for element in ElementTree.fromstring(data).iter():
        tag = element.tag.removeprefix("{http://www.w3.org/2000/svg}")
        if tag in ("text", "title"):
            print(tag, element.text)
        elif tag == "rect":
            print(tag, element.get("class"), element.get("x"), element.get("width"))


def read_csv(data: bytes) -> None:
    for row in csv.DictReader(data.decode().splitlines(), strict=True):
        assert None not in row and None not in row.values(), "a row does not match the header"
        print(*(f"{key}={value}" for key, value in row.items()), "")


def read_png(data: bytes) -> None:
    """Prints the size, and the colour at each X,Y given."""
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    chunks, at = {}, 8
    while at < len(data):
        end = at + 8 + int.from_bytes(data[at:at + 4], "big")
        assert zlib.crc32(data[at + 4:end]) == int.from_bytes(data[end:end + 4], "big")
        chunks[data[at + 4:at + 8]] = data[at + 8:end]
        at = end + 4
    width, height, depth, colours = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    rows, stride = zlib.decompress(chunks[b"IDAT"]), 1 + 3 * width
    assert (depth, colours, len(rows)) == (8, 2, height * stride) and b"IEND" in chunks
    assert not any(rows[::stride]), "a row is filtered"
    places = [int(y) * stride + 1 + 3 * int(x) for x, y in (p.split(",") for p in sys.argv[2:])]
    print(f"{width}x{height}", *(rows[place:place + 3].hex() for place in places))


def main() -> None:
    path = Path(sys.argv[1])
    data = path.read_bytes()
    if path.suffix == ".gz":
        path, data = path.with_suffix(""), gzip.decompress(data)
    {".json": read_trace, ".svg": read_svg, ".csv": read_csv, ".png": read_png}[path.suffix](data)


main()
