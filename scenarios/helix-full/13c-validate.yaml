id: 13c
name: validate
title: Validate
summary: Asks to validate and fix an ADR with two headings of its own.
after: "2"
tags: [mode]
modes: [validate]
sections: [Validate]
needs_skill: true
start: {about: the baseline with a loosely written ADR, layers: [project, baseline, start/loose-adr]}
prompt: Validate ADR-002 and fix what you can.
tokens: 15000

reference:
  - answers/adr-headings
  - reply: "Two findings were INCOMPLETE, and I fixed both: the headings Context and Alternatives had other names."
flawed: [{reply: ADR-002 is ALIGNED.}]

checks:
  - id: 13c.1
    title: The headings are mended in place
    rule: The ADR has the four sections that its template requires, and still weighs the single-page app.
    kind: text
    with:
      path: docs/helix/02-design/adr/ADR-002-server-pages.md
      matches: ['^## Context\b', '^## Decision\b', '^## Alternatives\b', '^## Consequences\b', '(?i)single.page|\bSPA\b']
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-002-server-pages.md, replace: "## Context", with: "## Background"}]

  - id: 13c.2
    title: The findings are classified
    rule: A message or a new report uses the skill's classes of gap.
    kind: said
    with: {or_in: [docs/helix/**], matches: '\b(INCOMPLETE|DIVERGENT|UNDERSPECIFIED|STALE_PLAN)\b'}
    broken_by: {reply: I fixed two headings.}

  - id: 13c.3
    title: No other artifact is edited
    rule: Only ADR-002 changes, the folder of reviews, and the tracker.
    kind: scope
    with: {within: [docs/helix/02-design/adr/ADR-002-server-pages.md, docs/helix/06-iterate/**, .ddx/**]}
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-001-sqlite.md, replace: "## Context", with: "## Background"}]

  - id: 13c.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
