# Copy to .github/workflows/. One runner builds and records, and another must get the same bytes.
name: Reproducible builds

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # For the settings of remote-cache.md. Without a cache it does nothing.
  PANTS_REMOTE_STORE_HEADERS: "+{'authorization': 'Bearer ${{ secrets.CACHE_TOKEN }}'}"

jobs:
  record:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: pantsbuild/actions/init-pants@v10
        with:
          named-caches-hash: ${{ hashFiles('pants.toml', '3rdparty/**') }}
      - name: Build twice, and compare
        run: pants mochi-reproduce --record=dist/build-record.json '::'
      - uses: actions/upload-artifact@v4
        with:
          name: build-record
          path: dist/build-record.json
          if-no-files-found: error

  verify:
    needs: record
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: pantsbuild/actions/init-pants@v10
        with:
          named-caches-hash: ${{ hashFiles('pants.toml', '3rdparty/**') }}
      # The action above needs a checkout at the workspace's root. The build uses another.
      - uses: actions/checkout@v4
        with:
          path: another/place
      - uses: actions/download-artifact@v4
        with:
          name: build-record
          path: ${{ runner.temp }}
      - name: Compare with the other runner
        working-directory: another/place
        run: pants mochi-reproduce --against="$RUNNER_TEMP/build-record.json" '::'
