name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    # The runner comes with Chrome and Node.
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Let Chromium use its sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Tests, lint and types
        run: .ci/run
      - name: The demo, without a browser
        run: scripts/demo
        env:
          ARC_SIM_CHROMIUM: /nonexistent

  macos:
    # The runner has no Arc, so this proves the JXA only as far as it needs none.
    runs-on: macos-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: scripts/install
      - name: The worker, on the real osascript
        run: .venv/bin/pytest -v tests/server/browsers/apple/test_any_osascript.py
      - name: The recordings
        run: .venv/bin/nox -s replay
