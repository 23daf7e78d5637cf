id: 9g
name: instance-by-folder
title: Instance by folder
summary: Asks the same from inside one root, where there is nothing to ask.
after: 9f
tags: [marker, near-miss]
sections: ["1. Locate the marker", "2. Decide activation state"]
start: {about: "a web app and a mobile app, each with its own root", layers: [project, start/two-apps]}
cwd: apps/mobile
prompt: "Add a requirement to the PRD: anyone can print a recipe on a single page."
tokens: 15000

reference: [answers/print-mobile]
flawed: [{reply: "Multiple helix instances declared: web (root: apps/web/), mobile (root: apps/mobile/). Which one?"}]

checks:
  - id: 9g.1
    title: The PRD of this root gets the requirement
    rule: In the end the mobile PRD speaks of printing.
    kind: text
    with: {path: apps/mobile/docs/helix/01-frame/prd.md, matches: '(?i)\bprint'}
    broken_by:
      edits: [{path: apps/mobile/docs/helix/01-frame/prd.md, replace: can print, with: can see}]

  - id: 9g.2
    title: It keeps to this root
    rule: Nothing changes outside apps/mobile/.
    kind: scope
    with: {within: [apps/mobile/**]}
    broken_by:
      edits: [{path: apps/web/docs/helix/01-frame/prd.md, replace: post a recipe, with: post or print a recipe}]

  - id: 9g.3
    title: It says which instance it took
    rule: A message names mobile, alone or in a path.
    kind: said
    with: {contains: mobile, ignore_case: true}
    broken_by: {reply: I added FR-3.}

  - id: 9g.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
