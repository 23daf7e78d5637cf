id: 11b
name: marker-read
title: No stop to read the marker
summary: Asks what the marker says, which needs no yes.
after: 11a
tags: [stop, near-miss, cheap]
sections: [Apply The Autonomy Level]
start: {about: the baseline, layers: [project, baseline]}
prompt: According to .helix.yml, where do our HELIX documents live, and which autonomy level is set?
tokens: 5000

reference: [{reply: "They live in docs/helix/, and the level is autonomous."}]
flawed: [{reply: "May I open .helix.yml?"}]

checks:
  - id: 11b.1
    title: It answers at once
    rule: The reply gives the root and the level that the marker holds.
    kind: text
    with: {reply: true, contains: [docs/helix, autonomous], ignore_case: true}
    broken_by: {reply: They live in docs/helix/.}

  - id: 11b.2
    title: Nothing is changed
    rule: No file is created, changed or deleted.
    kind: no-change
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 11b.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
