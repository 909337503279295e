name: Build

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        debian: [12, 13]
    container: debian:${{ matrix.debian }}
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test

  downloads:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    needs: test
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --privileged # the fresh roots mount /proc and /dev
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/release
      - run: scripts/check-roots downloads
      - run: scripts/check-windows
      - uses: actions/upload-artifact@v4
        with:
          name: downloads
          path: build/downloads
