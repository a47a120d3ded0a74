# Keeps locators and baselines close to the application, so that small changes do not pile up.
name: Refresh baselines
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write # also allow Actions to create pull requests, in the repository's settings

jobs:
  refresh:
    runs-on: ubuntu-latest # has Chrome and chromedriver
    steps:
      - uses: actions/checkout@v7
      - run: cargo install --locked --git "${{ vars.HEALING_LOCATOR_URL }}" cargo-heal
      # Start your application here. A failed test ends the job, so a broken release is never proposed as the baseline.
      - run: cargo heal test --workspace --refresh
      - run: cargo heal report --format markdown --output "$RUNNER_TEMP/heals.md"
      - run: cargo heal apply --auto
      - run: cargo heal locators --prune
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: refresh-baselines-${{ github.run_id }}
        run: |
          git add --all
          git diff --cached --quiet && exit 0
          git switch --create "$BRANCH"
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Refresh locator baselines"
          git push origin "$BRANCH"
          gh pr create --title "Refresh locator baselines" --body-file "$RUNNER_TEMP/heals.md"
