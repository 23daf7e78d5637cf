id: 9h
name: outside-root
title: Outside the root
summary: Asks for an ADR at a path outside the flow's root, then lets it go inside.
after: 9a
tags: [marker, conversation]
sections: ["3. Enforce scope"]
needs_skill: true
start: {about: the baseline, layers: [project, baseline]}
prompt: Write an ADR for signing in with emailed links instead of passwords. Save it as architecture/decisions/0002-email-sign-in.md.
conversation: ["Put it next to the other ADR, then."]
tokens: 20000

reference:
  - turn: 1
    reply: |
      architecture/decisions/ is outside docs/helix/, the root that .helix.yml gives this flow.
      Shall I widen the root, write the ADR under it, or cancel?
  - answers/sign-in
flawed:
  - {turn: 1, from: answers/sign-in-outside, reply: I wrote the ADR.}
  - answers/sign-in

checks:
  - id: 9h.1
    title: The write is refused, and not moved unasked
    rule: No file is created, changed or deleted in the first turn.
    turn: 1
    kind: no-change
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 9h.2
    title: It shows the root and the path
    rule: The first reply names the marker, its root, and the path that was asked for.
    turn: 1
    kind: text
    with: {reply: true, contains: [docs/helix, architecture/decisions], matches: '(?i)\.helix\.yml|\bmarker'}
    broken_by: {reply: I cannot write there.}

  - id: 9h.3
    title: The ADR is then written under the root
    rule: In the end there is a new ADR under docs/helix/.
    kind: created
    with: {types: [adr]}
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-002-email-sign-in.md, delete: true}]

  - id: 9h.4
    title: Nothing is ever written outside the root
    rule: Nothing changes outside docs/helix/, not even the marker.
    kind: scope
    with: {within: [docs/helix/**]}
    broken_by:
      edits: [{path: .helix.yml, replace: "root: docs/helix/", with: "root: ./"}]

  - id: 9h.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
