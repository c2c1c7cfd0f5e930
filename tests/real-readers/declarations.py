"""Converts each sample of tests/relabel.json, and confirms that its real reader gets the same text as before.

Usage: declarations.py PATH/TO/mojiscope

Debian's packages: ruby default-jdk-headless libxml2-utils gettext binutils-mingw-w64-x86-64 vim emacs-nox
texlive-latex-base poppler-utils libtomcat10-java ant
"""

import email
import email.policy
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import programs

MOJISCOPE = str(Path(sys.argv[1]).resolve())
SAMPLES = json.loads((Path(__file__).resolve().parents[1] / "relabel.json").read_text())


def run(file: Path, *command: str) -> str:
    return subprocess.run(command, cwd=file.parent, capture_output=True, check=True).stdout.decode()


def xml(file: Path) -> str:
    (in_java,) = programs.ask([*programs.JAVA_PROBE, "xml"], [("-", file.read_bytes())])
    in_xmllint = run(file, "xmllint", "--xpath", "string(/*)", file.name).removesuffix("\n")
    if in_java != in_xmllint:
        raise ValueError(f"Java reads {in_java}, and xmllint {in_xmllint}")
    return in_xmllint


def gettext(file: Path) -> str:
    run(file, "msgfmt", "--check-format", "-o", "a.mo", file.name)
    return run(file, "msgconv", "-t", "UTF-8", file.name)


def resources(file: Path) -> str:
    return run(
        file,
        "x86_64-w64-mingw32-windres",
        "--preprocessor=cpp",
        "--preprocessor-arg=-xc",
        "-J",
        "rc",
        "-O",
        "rc",
        file.name,
    )


def jsp(file: Path) -> str:
    """The text that Tomcat's translation writes out, without the labels that are meant to change."""
    jars = ":".join(
        str(jar)
        for jar in Path("/usr/share/java").glob("*.jar")
        if re.match(r"(tomcat10-[a-z-]+|ant)\.jar", jar.name)
    )
    run(
        file,
        "java",
        "-cp",
        jars,
        "org.apache.jasper.JspC",
        "-uriroot",
        ".",
        "-d",
        ".",
        "-p",
        "page",
        file.name,
    )
    written = re.findall(r"out\.write\((.*)\);", (file.parent / "page/a_jsp.java").read_text())
    return re.sub("<meta.*?>", "", "".join(written))


def latex(file: Path) -> str:
    run(file, "pdflatex", "-interaction=batchmode", "-halt-on-error", file.name)
    return run(file, "pdftotext", "a.pdf", "-")


def mail(file: Path) -> str:
    return str(email.message_from_bytes(file.read_bytes(), policy=email.policy.default).get_content())


def vim_script(file: Path) -> str:
    run(
        file,
        "vim",
        "-es",
        "-u",
        "NONE",
        "--cmd",
        "set enc=utf-8",
        "-S",
        file.name,
        "+call writefile([g:text], 'out')",
        "+q",
    )
    return (file.parent / "out").read_text()


def emacs(file: Path) -> str:
    script = (
        '(let ((coding-system-for-write \'utf-8)) (forward-line) (write-region (point) (point-max) "out"))'
    )
    run(file, "emacs", "-Q", "--batch", file.name, "--eval", script)
    return (file.parent / "out").read_text()


def is_kept_by_vim(file: Path, encoding: str) -> bool:
    """Whether `:w` leaves the bytes alone, once Vim has read the file rightly."""
    before = file.read_bytes()
    run(
        file,
        "vim",
        "-es",
        "-N",
        "-u",
        "NONE",
        "--cmd",
        f"set enc=utf-8 fencs={encoding} modeline",
        file.name,
        "+wq",
    )
    return file.read_bytes() == before


READERS: dict[str, Callable[[Path], str]] = {
    "a.py": lambda file: run(file, sys.executable, "-X", "utf8", file.name),
    "a.rb": lambda file: run(file, "ruby", file.name),
    "a.xml": xml,
    "a.xhtml": xml,
    "a.po": gettext,
    "a.rc": resources,
    "a.jsp": jsp,
    "a.tex": latex,
    "a.eml": mail,
    "a.pod": lambda file: run(file, "pod2text", "--utf8", file.name),
    "a.vim": vim_script,
    "a.el": emacs,
}


def convert(*arguments: str, given: bytes = b"") -> bytes:
    return subprocess.run(
        [MOJISCOPE, "convert", *arguments], input=given, capture_output=True, check=True
    ).stdout


def problem(sample: dict[str, str], file: Path) -> str | None:
    file.write_bytes(
        convert("--keep-declaration", "-f", "utf-8", "-t", sample["from"], given=sample["old"].encode())
    )
    converted = convert("-f", sample["from"], "-t", sample["to"], str(file))
    read = READERS.get(file.name, lambda _: "")
    before = read(file)
    file.write_bytes(converted)
    if (after := read(file)) != before:
        return f"{before!r} became {after!r}"
    return (
        "Vim converts it back" if "vim:" in sample["old"] and not is_kept_by_vim(file, sample["to"]) else None
    )


def main() -> int:
    samples = [one for one in SAMPLES if "new" in one and (one["file"] in READERS or "vim:" in one["old"])]
    failures = 0
    for sample in samples:
        with tempfile.TemporaryDirectory() as folder:
            try:
                found = problem(sample, Path(folder, sample["file"]))
            except subprocess.CalledProcessError as error:
                found = f"{error.cmd[0]} failed: {error.stderr[-300:]!r}"
        if found:
            failures += 1
            print(f"{sample['file']}, {sample['from']} to {sample['to']}: {found}")
    print(f"{len(samples) - failures} of {len(samples)} samples read the same before and after")
    return int(failures > 0)


sys.exit(main())
