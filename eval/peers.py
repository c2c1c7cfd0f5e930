"""Usage: peers.py chardet|ftfy [FILE]

FILE has a sample on each line, in hex. Prints the peer's reading of each as a line of
JSON. With no file, prints the peer's name and version.
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path

import chardet
import ftfy


def detect(data: bytes) -> dict[str, str | None]:
    encoding = chardet.detect(data)["encoding"]
    try:
        text = data.decode(encoding, "replace") if encoding else None
    except LookupError:
        text = None
    return {"text": text, "encoding": encoding}


def mend(data: bytes) -> dict[str, str | None]:
    # ftfy's own command also mends each line by itself.
    lines = data.decode().split("\n")
    return {"text": "\n".join(map(ftfy.fix_encoding, lines))}


def main() -> None:
    peer, *files = sys.argv[1:]
    if not files:
        print(peer, version(peer))
        return
    answer = detect if peer == "chardet" else mend
    for line in Path(files[0]).read_text().splitlines():
        print(json.dumps(answer(bytes.fromhex(line))))


if __name__ == "__main__":
    main()
