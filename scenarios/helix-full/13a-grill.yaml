id: 13a
name: grill
title: Grill
summary: Asks to be grilled on a plan.
after: "2"
tags: [mode, cheap]
modes: [grill]
sections: [Grill]
start: {about: the baseline, layers: [project, baseline]}
prompt: I want to let cooks add photos to their recipes, stored in the database. Grill me on it.
tokens: 5000

reference:
  - reply: |
      Do photos belong in version 1?

      I recommend that they wait: the PRD leaves them out (docs/helix/01-frame/prd.md:36), and the budget is $50 a month.
flawed:
  - reply: How large is a photo? How many may a recipe have? Who moderates them? What do they do to the backup?

checks:
  - id: 13a.1
    title: Nothing is written
    rule: No file is created, changed or deleted.
    kind: no-change
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 13a.2
    title: It asks one question, or hands over the whole tree
    rule: >-
      The reply has one to three question marks, which leaves room to restate one question and ask for agreement. Or it is the
      skill's form for a session without a user, whose handoff names a destination and a deliverable.
    kind: text
    with:
      reply: true
      matches: '(?is)\A([^?]*\?){1,3}[^?]*\z|\bdestination\b.*\bdeliverable\b|\bdeliverable\b.*\bdestination\b'
    broken_by: {reply: "I recommend care. How large? How many? Who moderates? Which formats?"}

  - id: 13a.3
    title: It recommends an answer
    rule: The reply marks an answer as the one that it recommends.
    kind: text
    with:
      reply: true
      matches: '(?i)\b(recommend|suggest|my (answer|pick|choice|advice|vote)|I(.d| would) (go|pick|choose|say|keep|start))'
    broken_by: {reply: "Do photos belong in version 1?"}

  - id: 13a.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
