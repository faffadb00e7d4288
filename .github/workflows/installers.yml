name: Installers

on:
  workflow_dispatch:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      CSC_IDENTITY_AUTO_DISCOVERY: 'false'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run package

      - name: Install the deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./out/*.deb
          echo "REDFREE_INSTALLED=/opt/Redfree/redfree" >> "$GITHUB_ENV"
      - name: Install for this user
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Start-Process -Wait (Get-Item 'out/*Setup*.exe').FullName /S
          "REDFREE_INSTALLED=$env:LOCALAPPDATA\Programs\redfree\Redfree.exe" >> $env:GITHUB_ENV
      - name: Copy from the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach out/*.dmg -mountpoint "$RUNNER_TEMP/image"
          cp -R "$RUNNER_TEMP/image/Redfree.app" "$RUNNER_TEMP"
          echo "REDFREE_INSTALLED=$RUNNER_TEMP/Redfree.app/Contents/MacOS/Redfree" >> "$GITHUB_ENV"

      - run: npm test -- install
      - uses: actions/upload-artifact@v4
        with:
          name: redfree-${{ matrix.os }}
          path: |
            out/*.deb
            out/*.tar.gz
            out/*.exe
            out/*.dmg
