# Checks every kernel of a suite on each push and pull request, with no NPU.
# Copy this to .github/workflows/ascsim.yml. Then set SUITE below, and the repository variables
# ASCSIM_REPOSITORY (the owner/name of your copy of ascsim) and ASCSIM_REF (a commit or a tag).
name: ascsim

on:
  push:
    branches: [main]
  pull_request:

permissions:
  actions: read # the upload needs this in a private repository
  contents: read
  security-events: write

env:
  SUITE: kernels/suite.json

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2] # no more than the suite has cases
    steps:
      - uses: actions/checkout@v4

      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.ASCSIM_REPOSITORY }}
          ref: ${{ vars.ASCSIM_REF }}
          path: .ascsim

      - name: Build ascsim
        working-directory: .ascsim
        run: |
          tools/scripts/need core ascendc
          make -j"$(nproc)"

      - name: Check the kernels
        run: >
          .ascsim/build/ascsim test "$SUITE" --werror
          --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --sarif ascsim.sarif --junit ascsim.xml

      - name: Show the findings on the pull request
        if: ${{ !cancelled() && hashFiles('ascsim.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ascsim.sarif
          category: ascsim-${{ matrix.shard }} # an upload replaces the last of its category

      - name: Keep the JUnit report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ascsim-junit-${{ matrix.shard }}
          path: ascsim.xml
