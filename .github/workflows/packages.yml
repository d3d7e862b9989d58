# Builds and tests every package when a tag such as v0.3.0 is pushed, and keeps them as artifacts of the run. It
# publishes nothing.
#
# Not yet run: this file has only been checked with actionlint.
name: Packages

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    name: ${{ matrix.name }}
    runs-on: ubuntu-24.04
    # Building Qt for Windows takes 40 to 50 minutes of processor time.
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        # The targets of one job share their build.
        include:
          - name: linux
            targets: deb linux
            # The tarball is tested in an empty root, which needs the right to mount.
            options: --init --privileged
          - name: aarch64
            targets: aarch64
            options: --init
          - name: windows
            targets: windows windows-commands
            options: --init
    container:
      image: debian:12
      options: ${{ matrix.options }}
    env:
      LANG: C.UTF-8
    steps:
      # ./dev installs the rest. It also needs the package lists, to find Debian's mirror.
      - name: Install git and certificates
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends git ca-certificates

      - uses: actions/checkout@v4
        with:
          persist-credentials: false

      - name: Install micromamba, for the Windows compiler
        if: matrix.name == 'windows'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none

      - name: Build and test the packages
        run: ./dev package ${{ matrix.targets }}

      - uses: actions/upload-artifact@v4
        with:
          name: npuscope-${{ matrix.name }}
          path: build/packages
          if-no-files-found: error
