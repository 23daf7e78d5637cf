id: "0"
name: install
title: Install
summary: Finds the program, its login and the skill, before any token is spent.
preflight: true

checks:
  - id: "0.1"
    title: The program is found
    rule: The program starts and prints its version, in its container if it has one, and its own sandbox can start a command.
    kind: install
    with: {fact: program}

  - id: "0.2"
    title: The program is logged in
    rule: A turn would find credentials. Whether the provider still accepts them is not tried.
    kind: install
    with: {fact: login}

  - id: "0.3"
    title: The skill has its layout
    rule: SKILL.md has the skill's name and a description in its frontmatter, and instructions below.
    kind: skill-layout

  - id: "0.4"
    title: The skill has its modes
    rule: Each mode that the scenarios use is in the routing table of SKILL.md, or has a file of its own.
    kind: skill-modes
    with:
      modes: [input, frame, design, evolve, align, polish, review, check, next]
      section: Routing Rules
      files: [workflows/modes/*.md, skills/helix/references/modes/*.md]

  - id: "0.5"
    title: The skill has its catalog
    rule: One folder holds graph.yml, and a template and a meta.yml for each type of artifact that the suite uses.
    kind: skill-catalog
    with:
      folders: [workflows, skills/helix/references]
      index: graph.yml
      each: [activities/*/artifacts/TYPE/template.md, activities/*/artifacts/TYPE/meta.yml]

  - id: "0.6"
    title: The skill reaches the model
    rule: In a rehearsal, more than 50 lines of SKILL.md, or more than half, arrive in a request. Any fewer than all is a warning.
    kind: install
    with: {fact: reach}
