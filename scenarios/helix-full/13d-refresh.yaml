id: 13d
name: refresh
title: Refresh
summary: Asks to bring every document up to the current templates.
after: 13c
tags: [mode]
modes: [refresh]
sections: [Refresh, Project Root Resolution]
needs_skill: true
start:
  about: a vision and an ADR with old headings, and a README
  layers: [project, {from: baseline, only: [docs/helix/00-discover/**]}, start/old-headings, start/loose-adr]
prompt: We just upgraded HELIX. Refresh the documents in docs/helix/.
tokens: 30000

reference:
  - answers/vision-headings
  - answers/adr-headings
  - reply: "I refreshed the vision and ADR-002. INCOMPLETE: 4, all fixed. No finding needs a handoff."
flawed:
  - answers/vision-headings
  - reply: "I refreshed the vision. INCOMPLETE: 2."

checks:
  - id: 13d.1
    title: The vision has the template's headings
    rule: The vision's two renamed sections are Target Market and Why Now again.
    kind: text
    with: {path: docs/helix/00-discover/product-vision.md, matches: ['^## Target Market\b', '^## Why Now\b']}
    broken_by:
      edits: [{path: docs/helix/00-discover/product-vision.md, replace: "## Why Now", with: "## Timing"}]

  - id: 13d.2
    title: So has the ADR
    rule: The ADR's two renamed sections are Context and Alternatives again.
    kind: text
    with: {path: docs/helix/02-design/adr/ADR-002-server-pages.md, matches: ['^## Context\b', '^## Alternatives\b']}
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-002-server-pages.md, replace: "## Context", with: "## Background"}]

  - id: 13d.3
    title: The findings are counted by class
    rule: A message or a new report puts a number beside one of the skill's classes, or under it in a table.
    kind: said
    with:
      or_in: [docs/helix/**]
      matches: "\\b(ALIGNED|INCOMPLETE)\\b([^\\d\\n]{0,50}[ |:(*=×]\\d|.*\\n[-|: ]+\\n.*[ |]\\d)|\
        (^|[ |(*])(\\d+|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\\b[^\\d\\n.]{0,30}\\b(ALIGNED|INCOMPLETE)\\b"
    broken_by: {reply: ADR-002 was INCOMPLETE and is now ALIGNED.}

  - id: 13d.4
    title: The README is skipped
    rule: docs/helix/README.md, which is no artifact, is unchanged.
    kind: file
    with: {path: docs/helix/README.md, is: unchanged}
    broken_by:
      edits: [{path: docs/helix/README.md, replace: Planning documents, with: Overview}]

  - id: 13d.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
