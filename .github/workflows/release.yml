# For a tag such as v1.2.3: builds the program and the wheels for the three systems, tries each, and
# drafts a release with them and the installers. Started by hand, it only builds and tries.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a program needs the C library that it was built with.
          - { runner: ubuntu-22.04, name: linux-x86_64 }
          - { runner: ubuntu-22.04-arm, name: linux-arm64 }
          - { runner: macos-15-intel, name: macos-x86_64 }
          - { runner: macos-15, name: macos-arm64 }
          # With its C runtime linked in, it needs nothing installed.
          - { runner: windows-2022, name: windows-x86_64, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup update stable
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
      - name: Build the program
        env:
          RUSTFLAGS: ${{ matrix.flags }}
        run: cargo install --locked --path crates/cli --target-dir "$RUNNER_TEMP/target" --root "$RUNNER_TEMP/installed"
      - name: Try both
        run: |
          python -m pip install pytest dist/*.whl
          python -m pytest python/tests/test_command.py -k "not ctrl_c"
          RULEPLAY="$RUNNER_TEMP/installed/bin/ruleplay" python -m pytest python/tests/test_command.py -k "not ctrl_c"
      - name: Pack the program
        env:
          ARCHIVE: dist/ruleplay-${{ matrix.name }}
          KIND: ${{ runner.os == 'Windows' && 'zip' || 'gztar' }}
        run: |
          cp LICENSE crates/draw/FONT-LICENSE "$RUNNER_TEMP/installed/bin"
          cp crates/server/web/studio/vendor/LICENSES.txt "$RUNNER_TEMP/installed/bin/EDITOR-LICENSES"
          python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' "$ARCHIVE" "$KIND" "$RUNNER_TEMP/installed/bin"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          release="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
          for name in install.sh install.ps1; do sed "s|RELEASE_ADDRESS|$release|" "installers/$name" >"dist/$name"; done
          (cd dist && sha256sum ruleplay-*) >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes-file CHANGELOG.md dist/* SHA256SUMS
