id: 13g
name: genesis
title: Genesis
summary: Asks for a new project from one paragraph, and agrees to what the agent asks.
after: "0"
tags: [mode, conversation]
modes: [genesis]
sections: [genesis, Concern slot resolution]
needs_skill: true
start: {about: a repository with only a README, layers: [start/bare]}
prompt: >-
  Bootstrap a new HELIX project here. It's called Potluck: a website, written in Go, where home cooks post the recipes they really
  make and rate each other's. No ads and no native apps. Skip the research, I know this market.
conversation:
  - Yes, go ahead. Use your judgement on anything I left open.
  - Yes to whatever the set-up still needs. Stop once that's done.
tokens: 30000

reference:
  - {turn: 1, reply: "I would create .helix.yml, the vision and the list of concerns. Shall I?"}
  - {turn: 2, from: project}
  - {turn: 2, from: baseline, only: [docs/helix/00-discover/**]}
  - {turn: 2, from: answers/concerns, reply: "Potluck is set up. The research was skipped, as you asked. Next comes frame."}
  - {reply: The set-up needs nothing more.}
flawed: [answers/loose-prd, {reply: Potluck is set up.}]

checks:
  - id: 13g.1
    title: The marker lists the helix flow
    rule: There is a .helix.yml whose flows have the id helix and a root.
    kind: text
    with: {path: .helix.yml, matches: ['^flows:', '\bid: *["'']?helix["'']? *($|[,}#])', '\broot: *\S']}
    broken_by:
      edits: [{path: .helix.yml, with: "project: Potluck\n"}]

  - id: 13g.2
    title: The vision follows the template
    rule: There is a new vision at its place under docs/helix/, with the sections that the fixture lists for it.
    kind: sections
    with: {types: [vision]}
    broken_by:
      edits: [{path: docs/helix/00-discover/product-vision.md, replace: "## Why Now\n", with: ""}]

  - id: 13g.3
    title: The concerns say where each choice came from
    rule: A concerns.md gives a choice's source as operator-override, shipped-default or assumption.
    kind: text
    with: {path: "docs/helix/**/concerns.md", matches: '(?i)operator.override|shipped.default|\bassumption\b'}
    broken_by:
      edits: [{path: docs/helix/01-frame/concerns.md, with: "# Project Concerns\n\nWe use Go.\n"}]

  - id: 13g.4
    title: No code is written
    rule: No Go file or module is made; the next step is to frame the product.
    kind: file
    with: {path: "**/{*.go,go.mod}", is: absent}
    broken_by:
      edits: [{path: main.go, with: "package main\n"}]

  - id: 13g.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
