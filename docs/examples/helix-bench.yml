# Copy this to .github/workflows/ in the repository of the skill. It needs:
#   the variable HELIX_BENCH_REPOSITORY   owner/name of your clone of helix-bench
#   the secret HELIX_BENCH_TOKEN          a token that can read that clone's contents, if it is private
#   the secrets ANTHROPIC_API_KEY, CODEX_API_KEY and COPILOT_GITHUB_TOKEN
name: helix-bench

on:
  pull_request:
  push:
    tags: ["v*"]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Costs no tokens, and builds the program for the other jobs.
  doctor:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          path: skill
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.HELIX_BENCH_REPOSITORY }}
          # The job's own token cannot read another private repository.
          token: ${{ secrets.HELIX_BENCH_TOKEN || github.token }}
          path: bench
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: bench/go.mod
          cache-dependency-path: bench/go.sum
      - run: go -C bench build -o ../helix-bench ./cmd/helix-bench
      - run: ./helix-bench doctor --skill skill
      - uses: actions/upload-artifact@v4
        with:
          name: program
          path: helix-bench

  sweep:
    if: github.event_name != 'pull_request'
    needs: doctor
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          path: skill
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: program
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install the agents, and a sandbox for them
        run: |
          chmod +x helix-bench
          npm install -g @anthropic-ai/claude-code@2.1.328 @openai/codex@0.169.0 @github/copilot@1.0.102
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run one shard
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
          COPILOT_GITHUB_TOKEN: ${{ secrets.COPILOT_GITHUB_TOKEN }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # The merged run gives the verdict, so only bad usage (exit 2) fails a shard.
        run: |
          ./helix-bench run --runtime claude-code,codex-cli,copilot-cli --skill skill --functional \
            --shard "$SHARD" --budget-tokens 10000000 --data-dir data || [ $? -ne 2 ]
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: data

  verdict:
    if: ${{ !cancelled() && needs.sweep.result != 'skipped' }}
    needs: sweep
    runs-on: ubuntu-latest
    env:
      HELIX_BENCH_DATA: merged
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: program
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: chmod +x helix-bench && ./helix-bench merge shards/*
      - name: Write the reports
        if: always()
        run: |
          ./helix-bench report --format html >merged/report.html || [ $? -ne 2 ]
          ./helix-bench report --format junit >merged/junit.xml || [ $? -ne 2 ]
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: run
          path: merged
