# Retunes on each kind of GPU, and opens a pull request when the header changes. Copy it to .github/workflows/.
# It needs a self-hosted runner labelled with each GPU, `autotune` on every runner, and the repository's setting
# that lets Actions create pull requests.
name: Retune kernels

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:

concurrency: retune

permissions:
  contents: read

jobs:
  tune:
    strategy:
      fail-fast: false
      matrix:
        gpu: [h100, a100]
    runs-on: [self-hosted, "${{ matrix.gpu }}"]
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - name: Resume from earlier nights' trials
        uses: actions/cache@v4
        with:
          path: out/trials
          key: trials-${{ matrix.gpu }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: trials-${{ matrix.gpu }}-
      - name: Tune
        shell: bash
        run: autotune spaces --device all --time-limit 10m --fail-on-regression 5% | tee out/summary.txt
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ${{ matrix.gpu }}
          path: |
            out/records
            out/summary.txt
          retention-days: 7

  propose:
    needs: tune
    if: ${{ !cancelled() }} # one GPU's failure does not hold back the others
    runs-on: self-hosted
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/results
      - name: Merge
        run: find "$RUNNER_TEMP/results" -type d -name records -printf '%h\0' | xargs -0 autotune merge
      - name: Open a pull request if the header changed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          [ -n "$(git status --porcelain -- out/tuned_params.h out/tuned)" ] || exit 0
          find "$RUNNER_TEMP/results" -name summary.txt -exec cat {} + >"$RUNNER_TEMP/summary"
          git switch --force-create retune
          git add out
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message 'Retune kernels' --message "$(cat "$RUNNER_TEMP/summary")"
          git push --force origin retune
          if [ -z "$(gh pr list --head retune --json number --jq '.[]')" ]; then
            gh pr create --head retune --title 'Retune kernels' --body-file "$RUNNER_TEMP/summary"
          fi
