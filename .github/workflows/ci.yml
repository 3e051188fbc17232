name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Node ${{ matrix.node }}, Postgres ${{ matrix.postgres }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { node: 20, debian: bookworm, postgres: 15 }
          - { node: 24, debian: trixie, postgres: 17 }
    # Debian, because Ubuntu ships Chromium only as a snap. `muster setup` installs the release's own Postgres.
    container:
      image: node:${{ matrix.node }}-${{ matrix.debian }}
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: npm install --global npm@11
      - run: .ci/run
