#!/usr/bin/env python3
"""Checks that the commands still compile for Windows, with Debian's MinGW. It builds nothing.

usage: check_port.py BUILD_DIR

Only sources that deal with paths or the system are checked, and of those only what changed.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lint

COMPILER = "x86_64-w64-mingw32-g++-posix"
WINDOWS_SOURCES = sorted((lint.ROOT / "importers/platform").glob("windows*.cpp"))
# A path is wide there and no string, `long` has 32 bits, and the headers of POSIX are missing.
MAY_NOT_PORT = re.compile(r"\bPath\b|filesystem|\bunsigned long\b|\blong \w+ [=;]|#include <(?:sys/|unistd|fcntl)")
# The host's headers serve, but never its whole include folder, which holds its C library.
HEADERS = ("CLI", "archive.h", "archive_entry.h", "fmt", "isa-l", "nlohmann", "pcre2.h", "protozero", "simdjson", "simdjson.h",
           "sqlite3.h", "tsl", "utf8proc.h", "xlsxwriter", "xlsxwriter.h", "zstd.h", "zstd_errors.h")
ICONV = """#include <stddef.h>
typedef void* iconv_t;
iconv_t iconv_open(const char*, const char*);
size_t iconv(iconv_t, char**, size_t*, char**, size_t*);
int iconv_close(iconv_t);
"""


def make_include_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in HEADERS:
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(Path("/usr/include") / name)
    # Debian has no iconv for MinGW.
    (folder / "iconv.h").write_text(ICONV, encoding="utf-8")


def compiles(work: Path, name: str, sources: list[Path], flags: list[str]) -> bool:
    stamp = lint.stamp_of(sources, [COMPILER, *flags])
    if stamp.exists():
        return True
    unit = lint.write_unit(work, name, sources)
    result = subprocess.run([COMPILER, "-fsyntax-only", "-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Werror",
                             "-isystem", work / "include", *flags, unit], capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    else:
        print(f"MinGW {name}:\n{result.stderr}", flush=True)
    return result.returncode == 0


def windows_source_is_tidy(build: Path, flags: list[str]) -> bool:
    """lint.py knows only the sources of the native build."""
    library = Path(subprocess.check_output([COMPILER, "-print-libgcc-file-name"], text=True).strip()).parent / "include/c++"
    target = ["--target=x86_64-w64-mingw32", f"-isystem{library}", f"-isystem{library}/x86_64-w64-mingw32",
              "-isystem/usr/x86_64-w64-mingw32/include"]
    return lint.tidy(build, "windows", WINDOWS_SOURCES, [*flags, *target])


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    work = build / "port"
    make_include_folder(work / "include")
    lint.PASSED.mkdir(parents=True, exist_ok=True)
    sources: dict[str, list[Path]] = defaultdict(list)
    flags: dict[str, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        if not re.search(r"/npuscope_(model|importers|cli)\.dir/", entry["command"]):
            continue
        for source in lint.compiled_by(Path(entry["file"])):
            source = source.with_name(source.name.replace("posix", "windows", 1))
            if MAY_NOT_PORT.search(source.read_text(encoding="utf-8")):
                name = str(source.parent.relative_to(lint.ROOT))
                sources[name].append(source)
                flags[name] = [flag for flag in lint.flags_of(entry["command"]) if not flag.startswith("-isystem")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tidy = pool.submit(windows_source_is_tidy, build, flags["importers/platform"])
        results = list(pool.map(lambda name: compiles(work, name, sorted(sources[name]), flags[name]), sources))
    print(f"port: {sum(results)} of {len(results)} folders compile for Windows")
    return 0 if all(results) and tidy.result() else 1


if __name__ == "__main__":
    sys.exit(main())
