"""Compares each code that mojiscope reads or writes with iconv and Python, and prints where they differ.

Usage: codes.py PATH/TO/mojiscope ENCODING...
"""

import codecs
import itertools
import json
import subprocess
import sys
from collections.abc import Iterator

import programs

MOJISCOPE = sys.argv[1]
RECORDS = list(map(json.loads, programs.output([MOJISCOPE, "encodings", "--format", "json"]).splitlines()))
EVERY_CHARACTER = [chr(c) for c in range(0x30000) if c != 0x0A and c != 0xFEFF and not 0xD800 <= c < 0xE000]


def convert(source: str, target: str, data: bytes) -> bytes:
    command = [MOJISCOPE, "convert", "--lossy", "--as-text", "-f", source, "-t", target]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def is_in_python(label: str) -> bool:
    try:
        return bool(codecs.lookup(label))
    except LookupError:
        return False


def peers(labels: list[str]) -> Iterator[tuple[str, programs.Probe, str]]:
    """Each peer that knows the encoding, with its name there."""
    in_iconv = [label for label in labels if any(programs.iconv(label, [b"@"]))]
    yield from (("iconv", programs.iconv, label) for label in in_iconv[:1])
    yield from (("Python", programs.python, label) for label in list(filter(is_in_python, labels))[:1])


def our_codes(encoding: str) -> dict[bytes, str | None]:
    """What we write for each character, and what we read each short run of bytes as."""
    header = b"\x1b$)C" if encoding == "ISO-2022-KR" else b""
    line_end = convert("UTF-8", encoding, b"\n").removeprefix(header)
    written = convert("UTF-8", encoding, "\n".join(EVERY_CHARACTER).encode()).removeprefix(header)
    question = convert("UTF-8", encoding, b"?").removeprefix(header)
    pairs = zip(written.split(line_end), EVERY_CHARACTER, strict=True)
    found: dict[bytes, str | None] = {code: c for code, c in pairs if code != question and c != "\ufffd"}
    tried = [bytes([byte]) for byte in range(0x80, 0x100)]
    if any(len(code) == 2 and not code.isascii() for code in found):
        starts = {b"", *(code[:-2] for code in found if len(code) > 2 and code[0] in b"\x8e\x8f")}
        tried += [
            start + bytes(two)
            for start in starts
            for two in itertools.product(range(0x81, 0xFF), range(0x31, 0xFF))
        ]
    texts = convert(encoding, "UTF-8", line_end.join(tried)).decode().split("\n")
    found |= {code: None if "\ufffd" in text else text for code, text in zip(tried, texts, strict=True)}
    return {header + code: text for code, text in found.items()}


def main() -> None:
    for record in (one for one in RECORDS if one["name"] in sys.argv[2:]):
        ours = our_codes(record["name"])
        for peer, read, label in peers([record["name"], *record["aliases"], f"cp{record['code_page']}"]):
            theirs = [None if text and "\ufffd" in text else text for text in read(label, list(ours))]
            differing = [code.hex().upper() for code, text in zip(ours, theirs) if ours[code] != text]
            print(f"{record['name']}: {peer} differs on {len(differing)} of {len(ours)}", *differing[:12])


main()
