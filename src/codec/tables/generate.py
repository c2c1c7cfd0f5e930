"""Rewrites the other files of this folder from glibc's iconv and Python's codecs.

Usage: python3 src/codec/tables/generate.py (Debian 12: glibc 2.36, Python 3.11)
"""

import itertools
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[2] / "tests/real-readers"))

import programs

# Python has the vendors' own tables, so iconv is asked only for the pages that Python lacks.
PYTHON_PAGES = """mac_latin2 mac_greek mac_turkish mac_iceland koi8_u koi8_t kz1048 ptcp154 cp1125 hp_roman8
    cp037 cp424 cp500 cp875 cp1026 cp1140"""
ICONV_PAGES = """viscii tcvn georgian-academy georgian-ps
    ibm273 ibm277 ibm278 ibm280 ibm284 ibm285 ibm297 ibm870 ibm871 ibm1025 ibm1047 ibm1112"""
# The same as in chart.rs.
ACCENTS = ["", "\u309a", "\u0300", "\u0301", "\u02e5", "\u02e9"]

HIGH, EUC = range(0x80, 0x100), range(0xA1, 0xFF)
# iconv's name, what may come before a code's last two bytes, and what its last byte may be.
CHARTS = [
    ("euc-tw", [bytes([0x8E, plane]) for plane in range(0xA1, 0xB1)], EUC),
    ("euc-jisx0213", [b"\x8f"], EUC),
    ("shift_jisx0213", [], range(0x40, 0xFD)),
    ("johab", [], range(0x31, 0xFF)),
]


def page(name: str, read: programs.Probe) -> str:
    chars = [c or "\ufffd" for c in read(name, [bytes([byte]) for byte in range(256)])]
    # Python reads the gaps of cp875 as SUB, which would lose them in silence.
    chars = ["\ufffd" if c == "\x1a" and byte > 0x3F else c for byte, c in enumerate(chars)]
    if chars[:128] == [chr(byte) for byte in range(128)]:
        chars = chars[128:]

    def is_plain(c: str) -> bool:
        is_visible = unicodedata.category(c)[0] in "LNPS" and unicodedata.bidirectional(c) != "R"
        return is_visible and unicodedata.is_normalized("NFC", c) and c not in '"\\'

    spelt = [c if is_plain(c) else f"\\u{{{ord(c):X}}}" for c in chars]
    lines = "\\\n    ".join("".join(spelt[at : at + 32]) for at in range(0, len(spelt), 32))
    return f'pub const {name.upper().replace("-", "_")}: &str = "\\\n    {lines}";\n'


def chart(name: str, prefixes: list[bytes], lasts: range) -> Iterator[bytes]:
    """The format that chart.rs describes."""
    yield bytes([lasts[0], lasts[-1]])
    singles = programs.iconv(name, [bytes([lead]) for lead in HIGH])
    leads = [bytes([lead]) for lead, single in zip(HIGH, singles) if not single]
    longer = [prefix + bytes([row]) for prefix, row in itertools.product(prefixes, EUC)]
    for start in [b"", *leads, *longer]:
        texts = programs.iconv(name, [start + bytes([last]) for last in lasts])
        texts = [text if start or last in HIGH else None for last, text in zip(lasts, texts)]
        if any(texts):
            yield start.rjust(3, b"\0")
            for text in texts:
                yield (ACCENTS.index(text[1:]) << 20 | ord(text[0]) if text else 0).to_bytes(3, "big")


def iconv_names() -> Iterable[list[str]]:
    groups: dict[str, list[str]] = {}
    folder = next(Path("/usr/lib").glob("*/gconv"))
    for path in [folder / "gconv-modules", *sorted(folder.glob("gconv-modules.d/*.conf"))]:
        text = path.read_text()
        for name in re.findall(r"^module\s+(\S+?)//", text, re.MULTILINE):
            groups.setdefault(name, [name])
        for alias, name in re.findall(r"^alias\s+(\S+?)//\s+(\S+?)//", text, re.MULTILINE):
            groups.setdefault(name, [name]).append(alias)
    return groups.values()


def main() -> None:
    pages = [page(name, programs.python) for name in PYTHON_PAGES.split()]
    pages += [page(name, programs.iconv) for name in ICONV_PAGES.split()]
    head = (
        "//! Written by `generate.py`. Each page from byte 80 on, or whole if its first half is not ASCII.\n"
    )
    (HERE / "pages.rs").write_text("\n".join([head, *pages]))

    for name, prefixes, lasts in CHARTS:
        (HERE / f"{name}.bin").write_bytes(b"".join(chart(name, prefixes, lasts)))

    groups = [*programs.python_names(), *iconv_names()]
    lines = {" ".join(dict.fromkeys(re.sub("[-_]", "", name).lower() for name in group)) for group in groups}
    (HERE / "synonyms.txt").write_text("".join(line + "\n" for line in sorted(lines)))


main()
