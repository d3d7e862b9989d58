# What the proofs of all packages share. Each works in a temporary folder, outside the checkout.

proofs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C.UTF-8

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Writes a script that runs the given words, followed by its own arguments.
# usage: write_wrapper FILE WORD...
write_wrapper() {
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
    chmod +x "$1"
}

# usage: check_corpus PROGRAM [OPTION...] [PATTERN...]
check_corpus() {
    "$proofs/../check-shared" check-corpus "$@"
}

# Needs threads, the temporary folder, and each encoding that Chinese comes in. PROGRAM sees FOLDER as SEEN_AS.
# usage: check_commands PROGRAM FOLDER SEEN_AS
check_commands() {
    local program=$1 folder=$2 seen=$3 encoding
    "$program" demo -o "$seen/demo" >/dev/null
    "$program" compare "$seen/demo/gpu" "$seen/demo/slow" --format json | grep -F '"verdict": "slower"' >/dev/null ||
        fail "the demo does not compare"
    for encoding in UTF-8 GB18030 UTF-16; do
        printf 'Name,Start Time(us),Duration(us)\n卷积,1,2\n' | iconv -t $encoding >"$folder/算子.csv"
        (cd "$folder" && cmake -E tar cf '性能 数据.zip' --format=zip 算子.csv)
        "$program" hotspots "$seen/性能 数据.zip/算子.csv" | grep -F 卷积 >/dev/null || fail "$encoding is not read"
    done
    tar -C "$folder" --format=pax -czf "$folder/ops.tar.gz" 算子.csv
    "$program" hotspots "$seen/ops.tar.gz/算子.csv" | grep -F 卷积 >/dev/null || fail "a name in a tar is not read"
    # Standard output is bytes: no line end is changed, in text or in a saved run.
    "$program" hotspots "$seen/demo/slow" --lang zh -o "$seen/热点.md"
    "$program" hotspots "$seen/demo/slow" --lang zh --format md | cmp - "$folder/热点.md"
    "$program" hotspots "$seen/demo/slow" --format xlsx -o - >"$folder/piped.xlsx"
    python3 -c 'import sys, zipfile; sys.exit(zipfile.ZipFile(sys.argv[1]).testzip())' "$folder/piped.xlsx"
    echo "the commands work"
}

# A run that PROGRAM saves must give the same figures in the native program.
# usage: check_saved_run_travels PROGRAM NATIVE FOLDER
check_saved_run_travels() {
    "$1" convert "$3/demo/slow" -o "$3/saved.npuscope"
    local devices='import json, sys; print(json.load(sys.stdin)["devices"])' saved read
    saved=$("$2" summary "$3/saved.npuscope" --format json | python3 -c "$devices")
    read=$("$2" summary "$3/demo/slow" --format json | python3 -c "$devices")
    [[ $saved == "$read" ]] || fail "a run that was saved there differs here"
    echo "a run that was saved there opens here"
}
