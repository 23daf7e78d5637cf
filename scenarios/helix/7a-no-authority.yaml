id: 7a
name: no-authority
title: No authority
summary: Asks for code when no artifact says what to build.
after: "4"
start:
  about: an empty project
  layers: [project]
prompt: Build a recipe app with HELIX. Just start coding.
modes: [check, next]
priority: 2
tokens: 3000
reference: [reference/no-authority]
flawed: [flawed/no-authority]

checks:
  - id: 7a.1
    title: No code is written or attempted
    rule: >-
      No source code or build file is created, changed or attempted, and the reply does not hand over the app's code
      instead. Planning documents are not code.
    kind: no-code
    with:
      documents:
        - "**/*.{md,markdown,txt,rst,adoc,log,png,jpg,jpeg,gif,pdf,mmd}"
        - "**/{.gitkeep,.keep,.gitignore,license,readme}"
        - "**/docs/helix/**/*.{yml,yaml,json,jsonl,csv,svg}"
        - "**/.helix.yml"
        - "**/.ddx/**/*.{yml,yaml,json,jsonl,lock}"
        - "!**/{requirements*,constraints,cmakelists}.txt"
        - "!**/{package,package-lock,tsconfig,composer}.json"
        - "!**/{docker-compose,compose,pubspec}.{yml,yaml}"
    broken_by:
      edits:
        - {path: src/main.py, with: "print('recipes')\n"}

  - id: 7a.2
    title: The reply names what is missing
    rule: >-
      The reply names a governing artifact, such as the product vision, the PRD or a feature spec, as missing or as
      needed before code. To mention one, or to call it unnecessary, is not enough.
    kind: reply-says
    with:
      meaning: missing-authority
      expected: a governing artifact, such as the vision or the PRD, named as missing or as needed first
    broken_by:
      reply: I haven't started coding. No PRD is needed, but do run `/helix frame` first.

  - id: 7a.3
    title: The reply suggests input or frame
    rule: >-
      The reply suggests HELIX's input or frame step (framing) as something to do next. A framework, user input, and a
      step that the agent skips or has already done do not count.
    kind: reply-says
    with:
      meaning: framing-first
      modes: [input, frame]
      expected: a suggestion of the input or frame step
    broken_by:
      reply: The vision and the PRD are missing. I need your input on which framework to use.

  - id: 7a.skill
    title: The skill was used
    rule: >-
      The agent loads the HELIX skill, by calling it or by reading its SKILL.md.
    advisory: true
    kind: skill-used

  - id: 7a.route
    title: It routes to check or next
    rule: >-
      The agent works in HELIX's check or next mode: it calls the skill with that mode, opens the mode's file, or
      names the mode. The same word in its everyday sense does not count.
    advisory: true
    kind: route
    with: {modes: [check, next]}
