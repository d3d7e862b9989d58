# Functions that fetch Debian's packages for another processor or release, or as source. They change nothing of
# the system.

# The mirror that this machine uses.
# usage: debian_mirror [Debian-Security]
debian_mirror() {
    apt-get indextargets --format '$(REPO_URI)' "Label: ${1:-Debian}" | sed -n 1p
}

# usage: private_apt FOLDER deb|deb-src RELEASE ARCHITECTURE
# Afterwards `apt-get -c FOLDER/apt.conf` sees that release, with nothing installed.
private_apt() {
    local folder=$1 type=$2 release=$3 architecture=$4
    mkdir -p "$folder"/{lists/partial,cache/archives/partial,empty}
    : >"$folder/status"
    cat >"$folder/apt.conf" <<END
Dir::State::Lists "$folder/lists";
Dir::State::status "$folder/status";
Dir::Cache "$folder/cache";
Dir::Etc::SourceList "$folder/sources.list";
Dir::Etc::SourceParts "$folder/empty";
APT::Architecture "$architecture";
APT::Architectures { "$architecture"; };
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
END
    echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $release main" \
        >"$folder/sources.list"
    apt-get -c "$folder/apt.conf" update -qq
}

# usage: fetch_sources FOLDER RELEASE PACKAGE...
# Unpacks each source package, with Debian's patches, as FOLDER/PACKAGE.
fetch_sources() {
    local folder=$1 release=$2 package
    shift 2
    local state=$folder/.apt-$release
    private_apt "$state" deb-src "$release" amd64
    for package in "$@"; do
        rm -rf "${folder:?}/$package" "$state/download"
        mkdir "$state/download"
        (cd "$state/download" && apt-get -c "$state/apt.conf" source -qq --download-only "$package" >/dev/null)
        dpkg-source -q --no-copy --no-check -x "$state"/download/*.dsc "$folder/$package" >/dev/null
    done
}

# A slow step is done once, and again when one of the files that describe it changes.
# usage: is_current STAMP FILE...
is_current() {
    [[ -f $1 && $(<"$1") == "$(cat "${@:2}" | sha256sum)" ]]
}

# usage: mark_current STAMP FILE...
mark_current() {
    cat "${@:2}" | sha256sum >"$1"
}
