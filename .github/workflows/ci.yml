name: CI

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
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade's test builds the last release.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Every check
        if: runner.os == 'Linux'
        # Electron's sandbox and the real hosts' network namespace both need user namespaces.
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Lint, types and the core tests
        if: runner.os != 'Linux'
        # The usual folders are too long for a socket on macOS, and have a short 8.3 name on Windows.
        env:
          TMPDIR: ${{ runner.os == 'macOS' && '/tmp' || runner.temp }}
          TEMP: ${{ runner.temp }}
        run: |
          npm run build
          npm run lint
          npm run typecheck
          node test/platforms/checks.ts
          npx vitest run --project core

  oldest-node:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 22.17.0
          cache: npm
      - run: npm run build
      # Not through npm, which would put the project's own Node 24 first on the PATH.
      - run: node node_modules/vitest/vitest.mjs run --project core

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04
            app: linux-unpacked/mio-desktop
          - os: macos-15
            app: mac-arm64/Mio.app/Contents/MacOS/Mio
          - os: windows-2025
            app: win-unpacked/Mio.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm run build
      - name: Package, and sign where the secrets are set
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.CSC_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WIN_CSC_LINK || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WIN_CSC_KEY_PASSWORD || '' }}
        # electron-builder takes an empty link for the path of a certificate.
        run: |
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK
          npm run package
      - uses: actions/upload-artifact@v5
        with:
          name: mio-${{ runner.os }}
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.zip
            release/*.exe
          if-no-files-found: error
          compression-level: 0
      - name: Use the packaged app's command line
        run: node test/platforms/checks.ts "release/${{ matrix.app }}"
