#!/usr/bin/env python3
"""Checks the format of all C++ files and the includes between folders, and runs clang-tidy on what changed.

usage: lint.py BUILD_DIR [--fix]

clang-tidy spends much of its time parsing library headers, so the sources of a folder are checked as one unit.
"""

import fnmatch
import graphlib
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("model", "importers", "widgets", "app", "tests")
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "npuscope-lint"
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)
# Each source here has a main of its own.
ALONE = ("tests/bench/",)


def flags_of(command: str) -> list[str]:
    """The definitions and include paths of a compiler command."""
    words = shlex.split(command)
    flags = []
    for before, word in zip(words, words[1:]):
        if word.startswith(("-D", "-I", "-std=")):
            flags.append(word)
        elif before == "-isystem":
            flags.append(before + word)
    return flags


def compiled_by(unit: Path) -> list[Path]:
    """The sources that one of CMake's unity files includes, or else the file itself."""
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in INCLUDE.findall(unit.read_text(encoding="utf-8"))]


def with_headers(sources: list[Path]) -> set[Path]:
    """The sources and every header of the project that they reach."""
    found: set[Path] = set()
    waiting = list(sources)
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            names = INCLUDE.findall(path.read_text(encoding="utf-8"))
            waiting += [header for name in names for top in FOLDERS if (header := ROOT / top / name).exists()]
    return found


def allowed_includes() -> dict[str, set[str]]:
    """For each folder of the product, the other folders that it may include."""
    table = tomllib.loads((ROOT / ".ci/includes.toml").read_text(encoding="utf-8"))
    entries = {str(Path(top, name)): wanted for top, folders in table.items() for name, wanted in folders.items()}
    return {folder: {other for pattern in wanted for other in fnmatch.filter(entries, pattern)} - {folder}
            for folder, wanted in entries.items()}


def includes_follow_table(files: list[Path]) -> bool:
    """False if a file of the product includes a folder that the table does not allow, or the table has a cycle."""
    allowed = allowed_includes()
    faults = []
    try:
        graphlib.TopologicalSorter(allowed).prepare()
    except graphlib.CycleError as error:
        faults.append(".ci/includes.toml has a cycle: " + " -> ".join(reversed(error.args[1])))
    for path in (file.relative_to(ROOT) for file in files):
        if path.parts[0] == "tests":
            continue
        for name in INCLUDE.findall((ROOT / path).read_text(encoding="utf-8")):
            for header in (Path(top, name) for top in FOLDERS if (ROOT / top / name).exists()):
                if header.parent != path.parent and str(header.parent) not in allowed.get(str(path.parent), ()):
                    faults.append(f"{path} includes {header}, which .ci/includes.toml does not allow")
    for fault in faults:
        print("lint: " + fault)
    return not faults


def stamp_of(sources: list[Path], flags: list[str]) -> Path:
    """The file that exists once these sources, as they are now, have passed a check with these flags."""
    digest = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode())
    for path in sorted(with_headers(sources) | {ROOT / ".clang-tidy"}):
        digest.update(str(path.relative_to(ROOT)).encode() + path.read_bytes())
    return PASSED / digest.hexdigest()


def write_unit(folder: Path, name: str, sources: list[Path]) -> Path:
    unit = folder / (name.replace("/", "-") + ".cpp")
    folder.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{source}"\n' for source in sources), encoding="utf-8")
    return unit


def tidy(build: Path, name: str, sources: list[Path], flags: list[str]) -> bool:
    stamp = stamp_of(sources, flags)
    if stamp.exists():
        return True
    unit = write_unit(build / "lint", name, sources)
    own = f"^{re.escape(str(ROOT))}/({'|'.join(FOLDERS)})/"
    result = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--header-filter={own}", unit, "--", "-fPIC", *flags],
        capture_output=True, text=True)
    if result.returncode == 0:
        stamp.touch()
    print(f"clang-tidy {name}: " + ("clean" if result.returncode == 0 else f"\n{result.stdout}{result.stderr}"), flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    files = sorted(path for top in FOLDERS for path in (ROOT / top).rglob("*") if path.suffix in (".cpp", ".h"))
    mode = ["-i"] if "--fix" in sys.argv[2:] else ["--dry-run", "--Werror"]
    formatted = subprocess.run(["clang-format-19", *mode, *files]).returncode == 0
    well_layered = includes_follow_table(files)

    sources: dict[str, set[Path]] = defaultdict(set)
    flags: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        for source in filter(files.__contains__, compiled_by(Path(entry["file"]))):
            relative = source.relative_to(ROOT)
            name = str(relative if str(relative).startswith(ALONE) else relative.parent)
            sources[name].add(source)
            flags[name].update(dict.fromkeys(flags_of(entry["command"])))
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda name: tidy(build, name, sorted(sources[name]), list(flags[name])), sources))
    print(f"lint: {len(files)} files, format {'clean' if formatted else 'wrong (./dev lint --fix)'}; "
          f"clang-tidy clean in {sum(results)} of {len(results)} units")
    return 0 if formatted and well_layered and results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
