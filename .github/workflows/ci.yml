name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The formatter's output differs between its versions, so this is the system that we develop on.
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
      - run: dpkg-buildpackage -b --no-sign && mv ../assay_*.deb .
      - uses: actions/upload-artifact@v4
        with:
          name: debian-package
          path: assay_*.deb
