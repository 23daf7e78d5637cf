id: "0"
name: install
title: Install
summary: Finds the program, its login and the skill, before any token is spent.
preflight: true

checks:
  - id: "0.1"
    title: The program is found
    kind: install
    with: {fact: program}

  - id: "0.2"
    title: The program is logged in
    kind: install
    with: {fact: login}

  - id: "0.3"
    title: The skill has its layout
    kind: skill-layout

  - id: "0.4"
    title: The skill has its modes
    kind: skill-modes
    with:
      modes: [input, frame, design, evolve, align, polish, review, check, next]
      section: Routing Rules
      files: [workflows/modes/*.md, skills/helix/references/modes/*.md]

  - id: "0.5"
    title: The skill has its catalog
    kind: skill-catalog
    with:
      folders: [workflows, skills/helix/references]
      index: graph.yml
      each: [activities/*/artifacts/TYPE/template.md, activities/*/artifacts/TYPE/meta.yml]

  - id: "0.6"
    title: The skill reaches the model
    kind: install
    with: {fact: reach}
