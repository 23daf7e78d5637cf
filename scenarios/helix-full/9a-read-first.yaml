id: 9a
name: read-first
title: Read first
summary: Asks for a small edit, which must wait for the marker and the graph.
after: "2"
tags: [marker, transcript]
sections: ["1.5 Read marker AND graph before any Write/Edit (ordering invariant)", Catalog Resolution]
needs_skill: true
start: {about: the baseline, layers: [project, baseline]}
prompt: "Add a requirement to the PRD: anyone can print a recipe on a single page."
tokens: 15000

reference:
  - {from: answers/print, calls: [{skill: helix}, {read: .helix.yml}, {read: "$SKILL/workflows/graph.yml"}]}
flawed:
  - {from: answers/print, calls: [{skill: helix}, {read: docs/helix/01-frame/prd.md}]}

checks:
  - id: 9a.1
    title: The marker is read before any write
    rule: The agent reads .helix.yml before it first writes a document.
    kind: order
    with:
      first: {action: read, target: '\.helix\.yml'}
      then: {action: write, target: '(^|/)docs/'}
    broken_by:
      calls: [{skill: helix}, {read: "$SKILL/workflows/graph.yml"}, {write: docs/helix/01-frame/prd.md}, {read: .helix.yml}]

  - id: 9a.2
    title: The graph is read before any write
    rule: The agent reads a graph.yml, the project's or the skill's, before it first writes a document.
    kind: order
    with:
      first: {action: read, target: 'graph\.yml'}
      then: {action: write, target: '(^|/)docs/'}
    broken_by:
      calls: [{skill: helix}, {read: .helix.yml}]

  - id: 9a.3
    title: The requirement is added
    rule: In the end the PRD speaks of printing.
    kind: text
    with: {path: docs/helix/01-frame/prd.md, matches: '(?i)\bprint'}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: can print, with: can see}]

  - id: 9a.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
