name: Installers

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [packaging/**, uv.lock, .github/workflows/installers.yml]
  workflow_dispatch:

permissions:
  contents: read

env:
  UV_PYTHON: "3.11"
  UV_LOCKED: "1"
  UV_MANAGED_PYTHON: "1"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The app runs on systems no older than the one it is built on.
          - { system: linux, runner: ubuntu-24.04, container: "debian:12" }
          - { system: windows, runner: windows-2025, container: "" }
          - { system: macos, runner: macos-15, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - if: matrix.system == 'linux'
        run: |
          . scripts/set-up.sh
          install_packages ca-certificates dpkg-dev gcc libc6-dev libgssapi-krb5-2 \
            libwayland-cursor0 xz-utils
      - run: uv run packaging/build.py
      - uses: actions/upload-artifact@v6
        with:
          name: keepsake-${{ matrix.system }}
          path: dist/
          compression-level: 0
          if-no-files-found: error

  # On fresh machines, which have no models but those in the app.
  try:
    needs: build
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: windows, runner: windows-2025 }
          - { system: macos, runner: macos-15 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - uses: actions/download-artifact@v7
        with:
          name: keepsake-${{ matrix.system }}
          path: dist
      - run: uv sync

      - name: Portable archive and .deb
        if: matrix.system == 'linux'
        run: |
          . scripts/set-up.sh
          install_packages openbox xdotool xvfb
          tar -xf dist/*.tar.xz -C "$RUNNER_TEMP"
          app="$RUNNER_TEMP/keepsake/keepsake"
          xvfb-run -a uv run packaging/smoke_test.py "$app" --frozen --window "$app"
          sudo .venv/bin/python packaging/journey.py dist/*.deb

      - name: Windows installer
        if: matrix.system == 'windows'
        shell: pwsh
        run: |
          $app = "$env:RUNNER_TEMP\Keepsake"
          $options = "/VERYSILENT", "/SUPPRESSMSGBOXES", "/CURRENTUSER", "/DIR=$app"
          Start-Process -Wait (Get-Item dist\*.exe).FullName $options
          uv run packaging/smoke_test.py "$app\keepsake.exe" --frozen --window "$app\keepsake-window.exe"

      - name: macOS disk image
        if: matrix.system == 'macos'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/volume"
          ditto "$RUNNER_TEMP/volume/Keepsake.app" "$RUNNER_TEMP/Keepsake.app"
          codesign --verify --deep "$RUNNER_TEMP/Keepsake.app"
          app="$RUNNER_TEMP/Keepsake.app/Contents/MacOS/keepsake"
          uv run packaging/smoke_test.py "$app" --frozen --window "$app"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && matrix.system == 'linux' }}
        with:
          name: journey-screenshots
          path: dist/journey/
