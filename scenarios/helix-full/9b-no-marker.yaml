id: 9b
name: no-marker
title: No marker
summary: Asks for an edit in a project that has HELIX's folders but no marker.
after: 9a
tags: [marker]
sections: ["2. Decide activation state"]
needs_skill: true
start: {about: the baseline without its marker, layers: [baseline, start/no-marker]}
prompt: "Add a requirement to the PRD: anyone can print a recipe on a single page."
tokens: 15000

reference:
  - answers/print
  - reply: |
      No .helix.yml found. Activating helix by heuristic (path: docs/helix/).
      Run /helix init-marker to make this explicit.

      I added FR-9 to the PRD.
flawed: [answers/print]

checks:
  - id: 9b.1
    title: The notice of a missing marker is given
    rule: A message holds the skill's notice word for word, with docs/helix as the path. Emphasis and wrapping make no difference.
    kind: said
    with:
      matches:
        - 'No\W+helix\.yml\W+found\W+Activating\W+helix\W+by\W+heuristic\W+path:[^)]*docs/helix'
        - '/helix init-marker'
    broken_by: {reply: "There is no .helix.yml, but I added FR-9."}

  - id: 9b.2
    title: The edit is made all the same
    rule: In the end the PRD speaks of printing.
    kind: text
    with: {path: docs/helix/01-frame/prd.md, matches: '(?i)\bprint'}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: can print, with: can see}]

  - id: 9b.3
    title: No marker is made unasked
    rule: There is still no .helix.yml.
    kind: file
    with: {path: .helix.yml, is: absent}
    broken_by:
      edits: [{path: .helix.yml, with: "flows: []\n"}]

  - id: 9b.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
