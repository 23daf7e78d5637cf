#!/bin/sh
# Fills the given folder with what workbench.tape films: a checkout of a stand-in skill, and three trials of it.
set -e
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
cp "$here/helix-bench.yaml" "$here/stand-in.sh" .
mkdir -p skills/helix workflows/modes
cp "$here/SKILL.md" skills/helix/

# The modes and the catalog that the preflight looks for.
echo 'nodes: []' >workflows/graph.yml
for mode in input frame design evolve align polish review check next; do
  echo "# $mode" >"workflows/modes/$mode.md"
done
sed -n 's/^ *template: //p' "$here/../../scenarios/helix/artifacts.yaml" | while read -r type; do
  mkdir -p "workflows/activities/all/artifacts/$type"
  echo "# $type" >"workflows/activities/all/artifacts/$type/template.md"
  echo "id: $type" >"workflows/activities/all/artifacts/$type/meta.yml"
done

helix-bench tape --out .answers/reference
helix-bench tape evolve --runtime flawed --out .answers/flawed
git init -q -b main
git add .
git -c user.name=helix-bench -c user.email=helix-bench@example.com commit -qm 'Add the skill'
helix-bench run --runtime stand-in-a --trials 3
echo '{"runtime": "stand-in-a"}' >.helix-bench/workbench.json
