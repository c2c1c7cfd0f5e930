"""Usage: zips.py PATH/TO/mojiscope

Has Info-ZIP's zip write archives with legacy names, mends them, and confirms with
unzip and Python's zipfile that only the names changed.
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

NAMES = {
    "gbk": ["会议记录/年度工作总结.txt", "会议记录/图片", "项目计划书.doc"],
    "cp950": ["會議記錄/成功的許多方法.txt", "工作報告.doc"],
    "cp932": ["予定表/ソフトの使い方.txt", "会議の資料.doc"],
    "cp949": ["회의록/올해 사업 계획.txt", "가족 사진.jpg"],
    "cp866": ["Документы/Годовой отчёт.txt", "Семейные фото.jpg"],
}
PASSWORD = "open"
COMMANDS = [
    "zip -qr ../a.zip .",
    "zip -qr -0 -X ../a.zip .",
    "zip -qr -fz ../a.zip .",
    f"zip -qr -P {PASSWORD} ../a.zip .",
    "zip -qr - . | cat > ../a.zip",
]


def contents(path: Path) -> tuple[list[str], list[object]]:
    """The names of the files, and all else about each entry, in order."""
    with zipfile.ZipFile(path) as archive:
        archive.setpassword(PASSWORD.encode())
        entries = archive.infolist()
        names = sorted(entry.filename for entry in entries if not entry.is_dir())
        return names, [
            (it.CRC, it.date_time, it.external_attr, it.compress_size, archive.read(it)) for it in entries
        ]


def confirm(program: Path, folder: Path, encoding: str, command: str) -> None:
    for name in NAMES[encoding]:
        path = folder / "files" / os.fsdecode(name.encode(encoding))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(name.encode() * 100)
    plain = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
    subprocess.run(command, shell=True, check=True, cwd=folder / "files", env=plain)
    archive = folder / "a.zip"
    _, before = contents(archive)
    for check in (
        [str(program), "fix", "--names", "--write", "--no-backup"],
        ["unzip", "-tq", "-P", PASSWORD],
    ):
        subprocess.run([*check, archive], check=True, stdout=subprocess.DEVNULL)
    assert contents(archive) == (sorted(NAMES[encoding]), before), (encoding, command)


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    for encoding in NAMES:
        for command in COMMANDS:
            with tempfile.TemporaryDirectory() as folder:
                confirm(program, Path(folder), encoding, command)
    print(f"{len(NAMES) * len(COMMANDS)} passed, 0 failed")


if __name__ == "__main__":
    main()
