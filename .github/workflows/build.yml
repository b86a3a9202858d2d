# Tests and packages Horsepower for Linux, Windows and macOS. The archives are the run's artifacts.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  # conda-forge must have this version's rust-src, from which the Windows standard library is built.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rustfmt
      - run: cargo fmt --all --check
      - run: .ci/lint-scripts

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --release --workspace --no-fail-fast

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, os: ubuntu-24.04 }
          - { system: windows, os: ubuntu-24.04 }
          - { system: macos, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: matrix.system == 'windows'
        run: sudo apt-get update && sudo apt-get install -y g++-mingw-w64-x86-64-win32
      - run: packaging/package ${{ matrix.system }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist/
          if-no-files-found: error

  run-archive:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, os: ubuntu-24.04, unpack: tar -xf, program: horsepower }
          - { system: windows, os: windows-2025, unpack: unzip -q, program: horsepower.exe }
          - { system: macos, os: macos-15, unpack: unzip -q, program: Horsepower.app/Contents/MacOS/horsepower }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.system }}
      - name: Unpack it
        run: for checksum in ./*.sha256; do ${{ matrix.unpack }} "${checksum%.sha256}"; done
      - name: Pipe a short benchmark's result
        run: |
          cd horsepower-*/
          ./${{ matrix.program }} bench --horses 100 --frames 3 --json - | jq --exit-status .
