#!/bin/sh
# Plays an agent: it gives the reference answer or, once the skill has lost its rule on old ADRs, the flawed one to Evolve.
set -e
answers=$(dirname "$0")/.answers/reference
if [ "$HELIX_BENCH_SCENARIO" = 3 ] && ! grep -q superseded "$HELIX_BENCH_SKILL/skills/helix/SKILL.md"; then
  answers=$(dirname "$0")/.answers/flawed
fi
recording=$(grep -l "^  \"scenario\": \"$HELIX_BENCH_SCENARIO\"" "$answers"/*.json)
helix-bench runs replay "$recording" "$HELIX_BENCH_SCENARIO" --into . >/dev/null
helix-bench runs replay "$recording" "$HELIX_BENCH_SCENARIO" --part reply
