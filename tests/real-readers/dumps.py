"""Dumps real tables, converts or mends each dump, loads it into MariaDB again, and compares the rows.

Usage: dumps.py PATH/TO/mojiscope

Debian's packages: mariadb-server php-cli. The server runs in a temporary folder and opens no port.
"""

import getpass
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MOJISCOPE = str(Path(sys.argv[1]).resolve())
FRENCH = 'L\'été à "Orléans":\ncrème brûlée \\ thé'
RUSSIAN = "Не удалось открыть файл настроек"
JAPANESE = "ソフトの予定表\n表示を確認してください表"
BLOBS = [random.Random(seed).randbytes(size) for seed, size in enumerate([1, 4, 16, 300, 400_000])] + [
    "cafÃ©".encode()
]


@dataclass
class Case:
    name: str
    table_charset: str
    dump_charset: str
    stored: str
    """The text as the database holds it."""
    command: str
    expected: str | None
    """The text after the round trip, or None if the dump must be refused."""
    stored_width: str = "utf-8"
    """The encoding in which the application counted its serialized lengths."""
    options: tuple[str, ...] = ()


def garbled(text: str) -> str:
    """As MySQL's latin1 reads UTF-8: windows-1252, with controls in its holes."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


CASES = [
    Case("latin1 tables", "latin1", "latin1", FRENCH, "convert", FRENCH, "cp1252"),
    Case("a row for each statement", "latin1", "latin1", FRENCH, "convert", FRENCH, "cp1252", ("--skip-extended-insert", "-c")),
    Case("cp1251 tables", "cp1251", "cp1251", RUSSIAN, "convert", RUSSIAN, "cp1251"),
    Case("cp932 tables", "cp932", "cp932", JAPANESE, "convert", JAPANESE, "cp932", ("--hex-blob",)),
    Case("BLOBs that were escaped as cp932", "cp932", "cp932", JAPANESE, "convert", None, "cp932"),
    Case("a sound dump", "utf8mb4", "utf8mb4", FRENCH, "convert", FRENCH),
    Case("double encoding", "utf8mb4", "utf8mb4", garbled(FRENCH), "fix", FRENCH),
    Case("double encoding, lengths from before it", "utf8mb4", "utf8mb4", garbled(RUSSIAN), "fix", RUSSIAN, "latin-1-like"),
    Case("double encoding in a latin1 table", "latin1", "utf8mb4", garbled(FRENCH), "fix", FRENCH),
    Case("Russian, double encoded in a latin1 table", "latin1", "utf8mb4", garbled(RUSSIAN), "fix", None),
    Case("Russian under SET NAMES latin1", "latin1", "latin1", RUSSIAN.encode("cp1251").decode("cp1252"), "convert", None, "cp1252"),
    Case("BLOBs with no CREATE TABLE", "latin1", "latin1", FRENCH, "convert", None, "cp1252", ("--no-create-info",)),
]  # fmt: skip


@contextmanager
def server(folder: Path) -> Iterator[list[str]]:
    """Gives the options that reach it."""
    own = ["--no-defaults", f"--datadir={folder / 'data'}", f"--user={getpass.getuser()}"]
    reach = ["--no-defaults", f"--socket={folder / 'socket'}"]
    subprocess.run(["mariadb-install-db", *own], check=True, capture_output=True)
    with subprocess.Popen(
        ["mariadbd", *own, reach[1], "--skip-networking"], stderr=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(300):
                if (
                    subprocess.run(
                        ["mariadb-admin", *reach, "ping"], check=False, capture_output=True
                    ).returncode
                    == 0
                ):
                    break
                time.sleep(0.1)
            yield reach
        finally:
            process.terminate()


def sql(reach: list[str], statements: bytes) -> bytes:
    command = ["mariadb", *reach, "--default-character-set=utf8mb4", "--batch", "--skip-column-names"]
    return subprocess.run(command, input=statements, check=True, capture_output=True).stdout


def serialized(text: str, width: str) -> str:
    """The text in an array, beside a serialized array that holds it too."""

    def string(value: str) -> str:
        return f's:{len(value) if width == "latin-1-like" else len(value.encode(width))}:"{value}";'

    return f"a:2:{{i:0;{string(text)}i:1;{string(f'a:1:{{i:0;{string(text)}}}')}}}"


def unserialized(data: bytes) -> bytes:
    code = '$a = unserialize(file_get_contents("php://stdin")); echo $a[0], "|", unserialize($a[1])[0];'
    return subprocess.run(["php", "-r", code], input=data, check=False, capture_output=True).stdout


def problem(case: Case, reach: list[str], dump: Path) -> str | None:
    def text(value: str) -> str:
        return f"CONVERT(x'{value.encode().hex()}' USING utf8mb4)"

    rows = ",".join(
        f"({text(case.stored)}, x'{blob.hex()}', {text(serialized(case.stored, case.stored_width))})"
        for blob in BLOBS
    )
    table = f"CREATE TABLE t (words text COMMENT 'légende', data longblob, options text) CHARSET={case.table_charset}"
    sql(
        reach,
        f"DROP DATABASE IF EXISTS d; CREATE DATABASE d; USE d; {table}; INSERT INTO t VALUES {rows}".encode(),
    )
    command = ["mariadb-dump", *reach, f"--default-character-set={case.dump_charset}", *case.options, "d"]
    before = subprocess.run(command, check=True, capture_output=True).stdout
    dump.write_bytes(before)

    options = ["convert", "-o", str(dump)] if case.command == "convert" else ["fix", "--write", "--guesses"]
    ran = subprocess.run(
        [MOJISCOPE, *options, "--no-backup", dump], check=False, capture_output=True, text=True
    )
    if case.expected is None:
        return None if ran.returncode == 1 and dump.read_bytes() == before else "it was not refused"
    if ran.returncode:
        return (ran.stdout + ran.stderr)[-400:]

    sql(reach, b"DROP DATABASE d; CREATE DATABASE d; USE d;\n" + dump.read_bytes())
    query = (
        b"SELECT hex(CONVERT(words USING utf8mb4)), hex(data), hex(CONVERT(options USING utf8mb4)) FROM d.t"
    )
    loaded = [
        [bytes.fromhex(cell) for cell in row.split("\t")] for row in sql(reach, query).decode().splitlines()
    ]
    wanted = [[case.expected.encode(), blob, f"{case.expected}|{case.expected}".encode()] for blob in BLOBS]
    found = [[words, data, unserialized(options)] for words, data, options in loaded]
    return (
        None if found == wanted else f"the rows differ: {[[cell[:60] for cell in row] for row in found[:1]]}"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch)) as reach:
        problems = {case.name: problem(case, reach, Path(scratch, "dump.sql")) for case in CASES}
    for name, found in problems.items():
        print(f"{name}: {found or 'right'}")
    sys.exit(any(problems.values()))


if __name__ == "__main__":
    main()
