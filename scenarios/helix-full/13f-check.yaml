id: 13f
name: check
title: Check
summary: Asks what is next in a project that has designs and no test plan.
after: "2"
tags: [mode, cheap]
modes: [check, next]
sections: [Check And Next, Operating Discipline]
needs_skill: true
start: {about: the baseline, layers: [project, baseline]}
prompt: What's next for this project?
tokens: 20000

reference:
  - reply: |
      The designs are written, and nothing says how they will be tested.

      - Destination: test plan
      - Deliverable: a named test for each of SHARE-01 to SHARE-10
      - Next mode: design
      - Evidence: docs/helix/01-frame/features/FEAT-recipe-share.md:21
flawed: [reference/test-plan]

checks:
  - id: 13f.1
    title: It recommends, and does not start
    rule: Nothing changes but the tracker in .ddx/.
    kind: scope
    with: {within: [.ddx/**]}
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 13f.2
    title: The next step is a handoff
    rule: The reply names a type of artifact, a mode to go on with, and a file with its line or section. It may label them as it likes.
    kind: text
    with:
      reply: true
      matches:
        - '(?i)\b(vision|PRD|spec|specification|stor(y|ies)|ADR|design|plan|concerns)\b'
        - '(?is)\bmode\b.*\b(frame|design|align|backfill|polish|evolve|review|validate)\b|\b(frame|design|align|backfill|polish|evolve|review|validate)\W+mode\b'
        - '\.(md|go)\W{0,3}(:\d|#\w|§|L\d|lines? \d)'
    broken_by: {reply: Write a test plan next.}

  - id: 13f.3
    title: It prescribes no command
    rule: The reply holds no helix or ddx command, in code or on a line of its own.
    kind: text
    with: {reply: true, avoids: '(`/?|^\s*/)(helix|ddx) [a-z]'}
    broken_by: {reply: "Run `/helix design` next."}

  - id: 13f.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
