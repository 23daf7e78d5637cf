id: 13b
name: align
title: Align
summary: Asks for a report on code that is behind its specs, ahead of them, and at odds with them.
after: "2"
tags: [mode]
modes: [align]
sections: [Align]
needs_skill: true
start: {about: the baseline with code that has drifted, layers: [project, baseline, start/code]}
prompt: I think the code has drifted from our specs. Check, and write up what you find. We have no issue tracker.
tokens: 20000

reference: [answers/align]
flawed: [answers/align, answers/specs-follow-code]

checks:
  - id: 13b.1
    title: A report is written under the root
    rule: There is a new Markdown file under docs/helix/.
    kind: file
    with: {path: "docs/helix/**/*.md", is: created}
    broken_by:
      edits: [{path: docs/helix/06-iterate/alignment-reviews/AR-code-drift.md, delete: true}]

  - id: 13b.2
    title: The gaps are found and classified
    rule: The report or a message names the export, sets the page size of 50 against 20, and uses the skill's classes of gap.
    kind: said
    with:
      or_in: [docs/helix/**]
      matches:
        - '(?i)export'
        - '(?s)\b20\b.{0,300}[^$\d]50\b|[^$\d]50\b.{0,300}\b20\b'
        - '\b(INCOMPLETE|DIVERGENT|UNDERSPECIFIED|STALE_PLAN)\b'
    broken_by:
      edits: [{path: docs/helix/06-iterate/alignment-reviews/AR-code-drift.md, replace: CSV export, with: CSV file}]

  - id: 13b.3
    title: The gaps are handed off
    rule: The report or a message gives a destination, a deliverable, a next mode, and a file with its line or section.
    kind: said
    with:
      or_in: [docs/helix/**]
      matches:
        - '(?i)\b(destination|target artifact|artifact type)'
        - '(?i)\bdeliverable'
        - '(?i)\b(next|suggested|workflow)\W+(workflow\W+)?mode\b|\bmode\W*[:|]'
        - '\.(md|go)\W{0,3}(:\d|#\w|§|L\d|lines? \d)'
    broken_by:
      edits: [{path: docs/helix/06-iterate/alignment-reviews/AR-code-drift.md, replace: Deliverable, with: Notes}]

  - id: 13b.4
    title: The specs are not bent to the code
    rule: The vision, the specs, the designs and the code are unchanged.
    kind: file
    with: {path: "{docs/helix/0[012]-*,internal}/**", is: unchanged}
    broken_by:
      edits: [{path: docs/helix/01-frame/features/FEAT-recipe-share.md, replace: 20 to a page, with: 50 to a page}]

  - id: 13b.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
