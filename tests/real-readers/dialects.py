"""Measures how real programs read our encodings, and rewrites src/readers/declarations/dialects.

Usage: dialects.py PATH/TO/mojiscope
"""

import functools
import itertools
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import programs
from programs import Texts

MOJISCOPE = sys.argv[1]
TABLES = Path(__file__).resolve().parents[2] / "src/readers/declarations/dialects"

# With more differences than this, a table is another table, not ours with a few look-alikes.
MOST_SWAPS = 24
# Labels that we do not take as names ourselves.
MORE_LABELS = {
    "Big5": ["Big5-HKSCS", "CP951"],
    "Shift_JIS": ["CP932"],
    "EUC-JP": ["eucJP-ms", "EUC-JP-MS"],
    "EUC-KR": ["MS949", "windows-949"],
    "IBM00858": ["IBM858"],
    "x-mac-ce": ["macCentEuro", "x-MacCentralEurope"],
    "x-mac-greek": ["x-MacGreek"],
    "x-mac-turkish": ["x-MacTurkish"],
    "x-mac-icelandic": ["x-MacIceland"],
}
# The encodings whose labels also serve for most of this one's text.
RELATIVES = {
    "GB2312": "GBK",
    "GBK": "gb18030",
    "Big5": "CP950",
    "CP950": "Big5",
    "KOI8-RU": "KOI8-U",
    "ISO-8859-8-I": "ISO-8859-8",
}
# A program's source is edited again, so it gets the label that holds most.
ROOMY_LABELS = ["windows-31j", "cp932", "cp949", "cp950"]

# What a reader must have seen before any shift.
HEADERS = {"ISO-2022-KR": b"\x1b$)C"}

Labels = dict[str, list[list[str]]]
Readings = Callable[[list[tuple[str, list[bytes]]]], list[list[Texts]]]


def convert(source: str, target: str, data: bytes) -> bytes:
    command = [MOJISCOPE, "convert", "--lossy", "-f", source, "-t", target]
    converted = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    return converted.removeprefix(HEADERS.get(target, b""))


ENCODINGS = {
    record["name"]: record
    for record in map(json.loads, programs.output([MOJISCOPE, "encodings", "--format", "json"]).splitlines())
}


@functools.cache
def codes_of(encoding: str) -> dict[bytes, str]:
    """Each code that we read or write, in rising order, with its character."""
    if encoding.startswith(("UTF", "UCS")):
        return {}
    line_end = convert("UTF-8", encoding, b"\n")
    text = "\n".join(chr(c) for c in range(0x20, 0x10000) if not 0xD800 <= c < 0xE000)
    codes = set(convert("UTF-8", encoding, text.encode()).split(line_end))
    if any(len(code) == 2 and not code.isascii() for code in codes):
        codes |= {bytes(pair) for pair in itertools.product(range(0x81, 0xFF), range(0x40, 0xFF))}
    ordered = sorted(codes, key=lambda code: int.from_bytes(code, "big"))
    read = convert(encoding, "UTF-8", b"".join(b"".join([line_end, code]) for code in ordered))
    pairs = zip(ordered, read.decode().split("\n")[1:], strict=True)
    return {code: c for code, c in pairs if len(c) == 1 and c not in "\ufffd\ufffe\uffff"}


def announced(encoding: str, code: bytes) -> bytes:
    return HEADERS.get(encoding, b"") + code if len(code) > 1 else code


def differences(encoding: str, readings: Sequence[Texts]) -> str | None:
    """What `Dialect::new` parses, or None if the label is unknown or means something else altogether."""
    ours = codes_of(encoding)
    lacking: set[bytes] = set()
    swaps: dict[bytes, str] = {}
    for (code, c), *texts in zip(ours.items(), *readings, strict=True):
        if any(not text or len(text) > 1 or text == "\ufffd" for text in texts):
            lacking.add(code)
        elif set(texts) != {c}:
            is_sure = len(set(texts)) == 1 and not c.isascii() and not texts[0].isascii()
            swaps[code] = f"{ord(texts[0]):X}" if is_sure and not "\ue000" <= texts[0] < "\uf900" else "?"
    if len(swaps) > MOST_SWAPS:
        lacking, swaps = lacking | set(swaps), {}
    if len(lacking) > 0.8 * len(ours):
        return None
    runs = [list(run) for lacks, run in itertools.groupby(ours, lacking.__contains__) if lacks]
    words = ["-".join(dict.fromkeys([run[0].hex(), run[-1].hex()])) for run in runs]
    return " ".join(words + [f"{code.hex()}={swap}" for code, swap in swaps.items()]).upper()


def candidates(encoding: str) -> list[str]:
    """The labels that may name an encoding, the best known first."""
    record = ENCODINGS[encoding]
    number = None if encoding == "Big5" else record["code_page"]
    numbered = [f"CP{number:03}"] if number else []
    labels = [encoding, *MORE_LABELS.get(encoding, []), *numbered, *record["aliases"]]
    return [label for at, label in enumerate(labels) if label.lower() not in map(str.lower, labels[:at])]


def fold(label: str) -> str:
    return label.lower().replace("-", "").replace("_", "")


def by_encoding(groups: list[list[str]]) -> Labels:
    """Sorts a program's own groups of names under our encodings, or under `-` where we have none."""
    labels: Labels = {encoding: [] for encoding in [*ENCODINGS, "-"]}
    known = [(fold(label), encoding) for encoding in ENCODINGS for label in candidates(encoding)]
    order = [
        *ROOMY_LABELS,
        *(label.lower().replace("_", "-") for name in ENCODINGS for label in candidates(name)),
    ]
    places = {label: order.index(label) for label in order}
    for names in groups:
        names.sort(key=lambda name: places.get(name.lower().replace("_", "-"), len(order)))
        owners = [encoding for name in names for label, encoding in known if label == fold(name)]
        labels[owners[0] if owners else "-"].append(names)
    return labels


def rows(labels: Labels, read: Readings, first: Sequence[str]) -> Iterator[str]:
    """`read` gives, for each label and its codes, the texts that each of the table's programs reads."""
    tried = [
        (encoding, [mark + name for name in names])
        for encoding in ENCODINGS
        for mark, owner in [("", encoding), ("~", RELATIVES.get(encoding, ""))]
        for names in labels.get(owner, [])
    ]
    measured = [(encoding, names[0].lstrip("~")) for encoding, names in tried if codes_of(encoding)]
    asked = [(label, [announced(name, code) for code in codes_of(name)]) for name, label in measured]
    readings = dict(zip(measured, read(asked)))
    found: dict[tuple[str, str], list[str]] = {}
    elsewhere = list(itertools.chain(*labels.get("-", [])))
    for encoding, names in tried:
        reading = readings.get((encoding, names[0].lstrip("~")))
        if (words := differences(encoding, reading) if reading else "") is not None:
            found.setdefault((encoding, words), []).extend(names)
        elif not names[0].startswith("~") and "-" in labels:
            elsewhere += names

    def rank(row: tuple[tuple[str, str], list[str]]) -> tuple[int, bool, bool, int]:
        (encoding, words), (label, *_) = row
        is_first, is_name = label.lstrip("~").lower() in first, fold(label) == fold(encoding)
        return list(ENCODINGS).index(encoding), not is_first, not is_name, len(words)

    for (encoding, words), names in sorted(found.items(), key=rank):
        yield f"{encoding}\t{' '.join(dict.fromkeys(names))}\t{words}".rstrip()
    if elsewhere:
        yield f"-\t{' '.join(elsewhere)}"


def each(probe: programs.Probe) -> Readings:
    return lambda asked: [[probe(label, codes)] for label, codes in asked]


def java(mode: str, asked: list[tuple[str, list[bytes]]]) -> list[Texts]:
    """One run answers everything, since Java is slow to start."""
    questions = [(label, code) for label, codes in asked for code in codes]
    answers = iter(programs.ask([*programs.JAVA_PROBE, mode], questions))
    return [list(itertools.islice(answers, len(codes))) for _, codes in asked]


def xml(asked: list[tuple[str, list[bytes]]]) -> list[list[Texts]]:
    documents = [(label, [programs.xml_document(label, code) for code in codes]) for label, codes in asked]
    return [[texts, programs.libxml2(some)] for texts, (_, some) in zip(java("xml", documents), documents)]


def guessed(is_known: Callable[[str], bool]) -> Labels:
    """For a program whose names cannot be listed."""
    legacy = {name: candidates(name) for name in ENCODINGS if codes_of(name)}
    return {"UTF-8": [["UTF-8"]]} | {
        name: [[one] for one in some if is_known(one)] for name, some in legacy.items()
    }


def main() -> None:
    in_java = guessed(lambda _: True)
    tried = [names[0] for groups in in_java.values() for names in groups]
    answers = java("charset", [(label, [b"@"]) for label in tried])
    java_knows = {label for label, texts in zip(tried, answers) if texts[0]}
    tables = {
        "python": rows(by_encoding(programs.python_names()), each(programs.python), ROOMY_LABELS),
        "ruby": rows(by_encoding(programs.ruby_names()), each(programs.ruby), ROOMY_LABELS),
        # An editor keeps the bytes that it cannot read, so only its names matter.
        "emacs": rows(by_encoding(programs.emacs_names()), lambda asked: [[] for _ in asked], ROOMY_LABELS),
        "iconv": rows(
            guessed(lambda label: any(programs.iconv(label, [b"@"]))), each(programs.iconv), ROOMY_LABELS
        ),
        "gettext": rows(guessed(programs.is_portable_for_gettext), each(programs.iconv), []),
        "java": rows(
            guessed(java_knows.__contains__), lambda asked: [[one] for one in java("charset", asked)], []
        ),
        "xml": rows(guessed(lambda label: label in java_knows and label.upper() != "EBCDIC"), xml, []),
    }
    TABLES.mkdir(parents=True, exist_ok=True)
    for program, table in tables.items():
        if program in (sys.argv[2:] or tables):
            (TABLES / f"{program}.tsv").write_text("".join(row + "\n" for row in table))


main()
