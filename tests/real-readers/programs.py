"""Asks real programs which encodings they know, and what they read each code as."""

import codecs
import ctypes
import encodings
import encodings.aliases
import functools
import pkgutil
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

Texts = list[str | None]
Probe = Callable[[str, Sequence[bytes]], Texts]

JAVA_PROBE = ["java", "-XX:TieredStopAtLevel=1", str(Path(__file__).with_name("Probe.java"))]
RUBY_PROBE = """STDIN.each { |line| label, code = line.split
  puts(([code].pack("H*").force_encoding(label).encode("UTF-8").unpack1("H*") rescue "-")) }"""


def output(command: Sequence[str], given: str = "") -> str:
    return subprocess.run(command, input=given, text=True, capture_output=True, check=True).stdout


def ask(command: Sequence[str], questions: Sequence[tuple[str, bytes]]) -> Texts:
    """Runs a probe that answers each line `LABEL HEX` with UTF-8 in hex, or with `-`."""
    answers = output(command, "".join(f"{label} {code.hex()}\n" for label, code in questions))
    return [None if line == "-" else bytes.fromhex(line).decode() for line in answers.splitlines()]


def python(label: str, codes: Sequence[bytes]) -> Texts:
    return [code.decode(label, "replace") for code in codes]


def ruby(label: str, codes: Sequence[bytes]) -> Texts:
    return ask(["ruby", "--disable-gems", "-e", RUBY_PROBE], [(label, code) for code in codes])


def iconv(label: str, codes: Sequence[bytes]) -> Texts:
    libc, by_reference = ctypes.CDLL(None), ctypes.byref
    libc.iconv_open.restype, libc.iconv.restype = ctypes.c_ssize_t, ctypes.c_ssize_t
    handle = libc.iconv_open(b"UTF-8", label.encode())
    state, buffer = ctypes.c_void_p(handle), ctypes.create_string_buffer(64)

    def read(code: bytes) -> str | None:
        source, unread = ctypes.c_char_p(code), ctypes.c_size_t(len(code))
        target, room = ctypes.c_void_p(ctypes.addressof(buffer)), ctypes.c_size_t(len(buffer))
        ends = (by_reference(target), by_reference(room))
        failed = libc.iconv(state, by_reference(source), by_reference(unread), *ends) < 0
        libc.iconv(state, None, None, *ends)
        return None if failed else buffer.raw[: len(buffer) - room.value].decode()

    return [None if handle == -1 else read(code) for code in codes]


@functools.cache
def is_ebcdic(label: str) -> bool:
    return iconv(label, [b"\x4c"]) == ["<"] or bool(re.search(r"(?i)ebcdic|cp20(2\d\d|424)|1140$", label))


def xml_document(label: str, code: bytes) -> bytes:
    """The markup has only the signs on which all EBCDIC pages agree."""
    markup = "cp037" if is_ebcdic(label) else "ascii"
    escaped = {"<".encode(markup): "&lt;".encode(markup), "&".encode(markup): "&amp;".encode(markup)}
    opening = f"<?xml version='1.0' encoding='{label}'?><a>"
    return opening.encode(markup) + escaped.get(code, code) + "</a>".encode(markup)


def libxml2(documents: Sequence[bytes]) -> Texts:
    """The library behind xmllint."""
    library = ctypes.CDLL("libxml2.so.2")
    library.xmlReadMemory.restype = library.xmlDocGetRootElement.restype = ctypes.c_void_p
    library.xmlNodeGetContent.restype = ctypes.c_char_p
    silence = ctypes.CFUNCTYPE(None)(lambda: None)
    library.xmlSetStructuredErrorFunc(None, silence)

    def read(document: bytes) -> str | None:
        tree = ctypes.c_void_p(library.xmlReadMemory(document, len(document), None, None, 0))
        if not tree:
            return None
        text: bytes = library.xmlNodeGetContent(ctypes.c_void_p(library.xmlDocGetRootElement(tree)))
        library.xmlFreeDoc(tree)
        return text.decode()

    texts = [read(document) for document in documents]
    library.xmlSetStructuredErrorFunc(None, None)
    return texts


def is_portable_for_gettext(label: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        catalogue = f'msgid ""\nmsgstr "Content-Type: text/plain; charset={label}\\n"\n'
        command = ["msgfmt", "-o", f"{folder}/out.mo", "-"]
        return not subprocess.run(command, input=catalogue.encode(), capture_output=True, check=False).stderr


def python_names() -> list[list[str]]:
    """The names of each text encoding, its usual one first."""
    found: dict[str, list[str]] = {}
    modules = [module.name for module in pkgutil.iter_modules(encodings.__path__)]
    for name in modules + list(encodings.aliases.aliases):
        try:
            b"a".decode(name, "replace")
        except (LookupError, UnicodeError):
            continue
        usual = codecs.lookup(name).name
        found.setdefault(usual, []).append(name.replace("_", "-"))
    return [list(dict.fromkeys(names)) for names in found.values()]


def ruby_names() -> list[list[str]]:
    script = 'Encoding.list.each { |e| puts((e.names - %w[locale external filesystem]).join(" ")) }'
    return [line.split() for line in output(["ruby", "-e", script]).splitlines()]


def emacs_names() -> list[list[str]]:
    script = '(dolist (base (coding-system-list t)) (princ (format "%s\\n" (coding-system-aliases base))))'
    return [
        line.strip("()").split() for line in output(["emacs", "-Q", "--batch", "--eval", script]).splitlines()
    ]
