"""Runs small files through their real readers, to confirm what `check` says of them and that what is written works.

Usage: behaviour.py PATH/TO/mojiscope

Debian's packages: php-cli ruby nodejs default-jdk-headless gettext libxml2-utils gawk golang-go git gcc perl
"""

import subprocess
import sys
import tempfile
from pathlib import Path

MOJISCOPE = str(Path(sys.argv[1]).resolve())
BOM = "\ufeff"
PHP_HEADER = """php -d output_buffering=0 -r 'include "a.php"; exit(headers_sent() ? 1 : 0);'"""
PROPERTY = """class P { public static void main(String[] a) throws Exception { var p = new java.util.Properties();
p.load(new java.io.FileReader("a.properties")); System.exit(p.containsKey("key") ? 0 : 1); } }"""
JSON = "python3 -m json.tool a.json"

# A file, and a command that fails if its reader breaks on it. `check` must fail just when that does,
# and where there is a fix, the command must work after it.
JUDGED: list[tuple[str, bytes, str]] = [
    ("a.sh", f"{BOM}true\n".encode(), "bash -e a.sh"),
    ("a.sh", b"f() {\r\n  true\r\n}\r\n", "bash -e a.sh"),
    ("a.sh", b"# a comment\r\ntrue\n", "bash -e a.sh"),
    ("run", b"#!/usr/bin/perl\r\nexit(<DATA> ne \"a\\r\\n\");\r\n__DATA__\r\na\r\n", "./run"),
    ("run", b"#!/usr/bin/perl -w\r\n1;\r\n", "./run"),
    ("run", b"#!/usr/bin/ruby -w\r\nnil\r\n", "./run"),
    ("run", b"#!/usr/bin/env -S python3 -u\r\npass\r\n", "./run"),
    ("run", b"#!/usr/bin/env python3\r\npass\r\n", "./run"),
    ("a.php", b"<?php $a = 1; ?>\n\n", PHP_HEADER),
    ("a.php", b"<?php $a = 1; ?>\r\n", PHP_HEADER),
    ("a.awk", f"{BOM}BEGIN {{ }}\n".encode(), "gawk -f a.awk"),
    ("a.po", f'{BOM}msgid "a"\nmsgstr "b"\n'.encode(), "msgfmt a.po"),
    ("go.mod", f"{BOM}module a\n".encode(), "go list -m"),
    ("setup.cfg", f"{BOM}[a]\n".encode(), "python3 -c 'import configparser as c; c.ConfigParser().read(\"setup.cfg\")'"),
    ("php.ini", f"{BOM}a=1\n".encode(), "php -r 'exit(isset(parse_ini_file(\"php.ini\")[\"a\"]) ? 0 : 1);'"),
    ("a.properties", f"{BOM}key=1\n".encode(), f"echo '{PROPERTY}' > P.java && java P.java"),
    (".mailmap", f"{BOM}New <a@example.com>\n".encode(), "git init -q && git check-mailmap '<a@example.com>' | grep ^New"),
    (".gitignore", f"a\n{BOM}b\n".encode(), "git init -q && git check-ignore b"),
    ("a.js", f"let a\n{BOM}let b\n".encode(), "node a.js"),
    ("a.go", f"package a\n// a{BOM}b\n".encode(), "gofmt -e a.go"),
    ("a.c", f"int a;\n{BOM}int b;\n".encode(), "gcc -c a.c"),
    ("A.java", "class A { int a\u200bb; int c = ab; }\n".encode(), "javac -encoding UTF-8 A.java"),
    ("A.java", "class A { int a = 1\uff1b }\n".encode(), "javac -encoding UTF-8 A.java"),
    ("a.py", "print(\u201ca\u201d)\n".encode(), "python3 a.py"),
    ("a.py", "\ufb01le = 1\nfile\n".encode(), "python3 a.py"),
    ("a.js", "let count = 0\n\u0441ount += 1\n".encode(), "node a.js"),
    ("a.c", "int a = 2 \u2013 1;\n".encode(), "gcc -c a.c"),
    ("a.go", "package a\nvar a = \u201cb\u201d\n".encode(), "gofmt -e a.go"),
    ("a.sh", "ls \u2013l\n".encode(), "bash -e a.sh"),
    ("a.rb", "puts \u201ca\u201d\n".encode(), "ruby a.rb"),
    ("a.php", "<?php echo \u2018a\u2019;".encode(), "php a.php"),
    ("a.json", "[1\uff0c2]".encode(), JSON),
    ("a.xml", "<a b=\u201cc\u201d/>".encode(), "xmllint a.xml"),
    ("A.java", "class A {}\n".encode("utf-16"), "javac A.java"),
    ("a.js", "let a\n".encode("utf-16"), "node a.js"),
    ("a.rb", "nil\n".encode("utf-16"), "ruby a.rb"),
    ("a.py", "print('Crème brûlée')\n".encode("cp1252"), "python3 a.py"),
    ("a.go", "// Crème brûlée\npackage a\n".encode("cp1252"), "gofmt -e a.go"),
    ("a.json", '["Crème brûlée"]'.encode("cp1252"), JSON),
    ("a.json", b'["a\tb"]', JSON),
    ("a.json", b'[\t"a"]', JSON),
    ("a.xml", "<a>Crème brûlée</a>".encode("cp1252"), "xmllint a.xml"),
    ("a.xml", b"<a>one page\x0cand the next</a>", "xmllint a.xml"),
    ("a.xml", b'\n<?xml version="1.0"?><a/>', "xmllint a.xml"),
]  # fmt: skip

# A file, its encoding, and a command that prints its text. That must be the same text after `convert`.
CONVERTED: list[tuple[str, str, str, str]] = [
    ("a.php", "<?php echo \"一覧を表\\示します\", '予定表\\', \"表\\\\n\"; ?>表\\", "cp932", "php a.php"),
    ("a.php", "<?php echo \"您的資料已經儲存成功\\\";", "big5", "php a.php"),
    ("a.txt", 's:13:"Crème brûlée!";', "cp1252", "php -r 'echo unserialize(file_get_contents(\"a.txt\"));'"),
]  # fmt: skip


def run(command: str, folder: Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, shell=True, cwd=folder, check=False, capture_output=True)


def judged(name: str, command: str, folder: Path) -> str | None:
    breaks = run(command, folder).returncode != 0
    found = run(f"{MOJISCOPE} check --format json {name}", folder)
    if breaks != (found.returncode == 1):
        return "it breaks, and passes" if breaks else "it works, and fails"
    if breaks and b'"fix":null' not in found.stdout:
        run(f"{MOJISCOPE} fix --write --guesses --no-backup {name}", folder)
        return "it still breaks after the fix" if run(command, folder).returncode else None
    return None


def converted(name: str, encoding: str, command: str, folder: Path) -> str | None:
    before = run(command, folder).stdout.decode(encoding)
    status = run(f"{MOJISCOPE} convert --no-backup {name} -o {name}", folder).returncode
    after = run(command, folder).stdout.decode(errors="replace")
    return None if before and (status, after) == (0, before) else f"{before!r} became {after!r}"


def main() -> None:
    samples = [(name, data, None, command) for name, data, command in JUDGED]
    problems = 0
    for name, data, encoding, command in [
        *samples,
        *((n, text.encode(e), e, c) for n, text, e, c in CONVERTED),
    ]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / name).write_bytes(data)
            (folder / name).chmod(0o755)
            problem = (
                converted(name, encoding, command, folder) if encoding else judged(name, command, folder)
            )
        if problem:
            problems += 1
            print(f"{name} {data[:60]!r}: {problem}")
    print(f"{len(JUDGED) + len(CONVERTED) - problems} right, {problems} wrong")
    sys.exit(problems > 0)


if __name__ == "__main__":
    main()
