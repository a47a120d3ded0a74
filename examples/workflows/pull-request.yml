# Runs the browser tests in shards and reports their heals on the pull request.
name: Browser tests
on: pull_request
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest # has Chrome and chromedriver
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      HEAL_RECORD: none
    steps:
      - uses: actions/checkout@v7
      - run: cargo install --locked cargo-nextest
      - run: cargo install --locked --git "${{ vars.HEALING_LOCATOR_URL }}" cargo-heal
      # Start your application here. Add --deny-heals to fail until a heal is patched.
      - run: cargo heal test --runner nextest --partition count:${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: heal-shard-${{ matrix.shard }}
          path: target/heal

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: cargo install --locked --git "${{ vars.HEALING_LOCATOR_URL }}" cargo-heal
      - uses: actions/download-artifact@v8
        with:
          pattern: heal-shard-*
          path: shards
      - run: |
          cargo heal report --merge shards --format markdown >> "$GITHUB_STEP_SUMMARY"
          cargo heal report --merge shards --format html --output heals/report.html
          cargo heal patch --merge shards > heals/locators.diff
      - uses: actions/upload-artifact@v7
        with:
          name: heals
          path: heals
