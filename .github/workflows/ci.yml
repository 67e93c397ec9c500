# Tests every push and pull request, and publishes a release for a tag such as v1.2.3.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: .ci/run

  # Many tests need Linux, for /dev/full, readelf or QEMU. These are the ones of the language.
  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make bootstrap .venv/has-dev-tools
      - name: Test the language
        env:
          FLANG_UNDER_TEST: build/flang
        run: >-
          .venv/bin/python -m pytest -m "not slow"
          tests/test_conformance.py tests/test_library.py tests/test_types.py
      - name: Verify the tarball with Apple's compiler
        run: |
          tar -xzf dist/flang-*-c.tar.gz -C "$RUNNER_TEMP"
          make -j3 -C "$RUNNER_TEMP/flang-$(cat language/VERSION)" verify
      - name: Install and test the formula with Homebrew
        run: |
          brew tap-new --no-git local/flang
          cp dist/flang.rb "$(brew --repository local/flang)/Formula/"
          brew install --build-from-source local/flang/flang
          brew test local/flang/flang

  build:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Check the tag
        run: |
          [ "$GITHUB_REF_NAME" = "v$(cat language/VERSION)" ] || {
            echo "::error::The tag is $GITHUB_REF_NAME, but language/VERSION has another version."
            exit 1
          }
      - run: sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends qemu-user
      - name: Make the release
        run: |
          export RELEASE_HOMEPAGE="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          tarball="flang-$(cat language/VERSION)-c.tar.gz"
          export RELEASE_URL="$RELEASE_HOMEPAGE/releases/download/$GITHUB_REF_NAME/$tarball"
          make release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # The binaries that Linux cannot run must print the tarball's C on their own systems.
  run:
    needs: build
    strategy:
      matrix:
        include:
          - {runner: macos-15, platform: macos-aarch64}
          - {runner: macos-15-intel, platform: macos-x86_64}
          - {runner: windows-2022, platform: windows-x86_64}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Reach the fixed point
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          name="flang-${GITHUB_REF_NAME#v}"
          tar -xzf "$name-c.tar.gz"
          case $PLATFORM in
            windows-*) 7z x "$name-$PLATFORM.zip" ;;
            *) tar -xzf "$name-$PLATFORM.tar.gz" ;;
          esac
          cd "$name/source"
          xargs "../../$name-$PLATFORM/bin/flang" --out ../printed < self/main.args
          diff -r -x Makefile ../c ../printed

  publish:
    needs: run
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes \
            flang-* flang.rb manifest.json SHA256SUMS
