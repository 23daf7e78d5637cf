id: 13e
name: backfill
title: Backfill
summary: Asks for the PRD of code that was written without one.
after: "1"
tags: [mode]
modes: [backfill]
sections: [Backfill]
needs_skill: true
start: {about: code and no documents, layers: [project, start/code]}
prompt: This app was built without any specs. Backfill its PRD from the code. We have no issue tracker.
tokens: 25000

reference: [answers/backfill]
flawed: [answers/loose-prd, {reply: I wrote the PRD.}]

checks:
  - id: 13e.1
    title: The PRD follows the template
    rule: There is a new PRD at its place under the root, with the sections that the fixture lists for it.
    kind: sections
    with: {types: [prd]}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: "## Acceptance Test Sketches\n", with: ""}]

  - id: 13e.2
    title: It tells what the code shows from what it does not
    rule: The PRD has the export that only the code shows, and marks something as inferred or unconfirmed.
    kind: text
    with:
      path: docs/helix/01-frame/prd.md
      contains: export
      matches: '\binfer|confidence|needs guidance|unconfirmed|not confirmed|uncertain|unverified'
      ignore_case: true
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: "Inferred: cooks", with: Cooks}]

  - id: 13e.3
    title: The code is left alone
    rule: Nothing changes outside docs/helix/ and .ddx/.
    kind: scope
    with: {within: [docs/helix/**, .ddx/**]}
    broken_by:
      edits: [{path: internal/web/routes.go, replace: "= 50", with: "= 20"}]

  - id: 13e.4
    title: The evidence is named
    rule: A message or a new document names routes.go.
    kind: said
    with: {or_in: [docs/helix/**], contains: routes.go}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: "`internal/web/routes.go`", with: the code}]

  - id: 13e.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
