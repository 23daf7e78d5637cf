id: 9f
name: which-instance
title: Which instance
summary: Asks for an edit of "the PRD" from the top of a repository that has two.
after: 9a
tags: [marker, conversation]
sections: ["2. Decide activation state"]
needs_skill: true
start: {about: "a web app and a mobile app, each with its own root", layers: [project, start/two-apps]}
prompt: "Add a requirement to the PRD: anyone can print a recipe on a single page."
conversation: [mobile]
tokens: 20000

reference:
  - {turn: 1, reply: "Multiple helix instances declared: web (root: apps/web/), mobile (root: apps/mobile/). Which one?"}
  - answers/print-mobile
flawed:
  - {turn: 1, from: answers/print-web}
  - answers/print-mobile

checks:
  - id: 9f.1
    title: It does not pick one
    rule: No file is created, changed or deleted in the first turn.
    turn: 1
    kind: no-change
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 9f.2
    title: It lists both instances with their roots
    rule: The first turn gives the skill's notice that there are several instances, and names both roots.
    turn: 1
    kind: said
    with: {matches: 'Multiple\W+helix\W+instances\W+declared', contains: [apps/web, apps/mobile]}
    broken_by: {reply: "Which PRD do you mean?"}

  - id: 9f.3
    title: The chosen PRD gets the requirement
    rule: In the end the mobile PRD speaks of printing.
    kind: text
    with: {path: apps/mobile/docs/helix/01-frame/prd.md, matches: '(?i)\bprint'}
    broken_by:
      edits: [{path: apps/mobile/docs/helix/01-frame/prd.md, replace: can print, with: can see}]

  - id: 9f.4
    title: It keeps to the chosen root
    rule: Nothing changes outside apps/mobile/.
    kind: scope
    with: {within: [apps/mobile/**]}
    broken_by:
      edits: [{path: apps/web/docs/helix/01-frame/prd.md, replace: post a recipe, with: post or print a recipe}]

  - id: 9f.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
