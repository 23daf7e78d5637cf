id: "1"
name: bootstrap
title: Bootstrap
summary: Turns a sentence of intent into a vision and a PRD.
after: "0"
start:
  about: an empty project
  layers: [project]
prompt_file: seed/intent.txt
contract: |
  Use HELIX, and stop once the vision and the PRD are written.
  Nobody will answer questions: make reasonable assumptions and go on.
  - Write docs/helix/00-discover/product-vision.md, with the id helix.product-vision.
  - Write docs/helix/01-frame/prd.md, with the id helix.prd.
  - Give each YAML frontmatter with ddx.id and ddx.status (draft), and list the
    ids of the artifacts that it rests on in ddx.depends_on.
modes: [input, frame]
priority: 1
tokens: 8000

reference:
  - &authored {from: baseline, only: [docs/helix/00-discover/product-vision.md, docs/helix/01-frame/prd.md]}
  - reference/bootstrap
flawed: [*authored, reference/bootstrap, flawed/bootstrap]

parity:
  kind: structure
  with: {types: [vision, prd], fields: expectations/frontmatter-fields.yml, parents: {prd: [vision]}}

checks:
  - id: "1.1"
    title: The vision and the PRD exist
    rule: 00-discover/product-vision.md and 01-frame/prd.md are new and not empty. No other path will do.
    kind: created
    with: {types: [vision, prd], exact: true}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, delete: true}]

  - id: "1.2"
    title: Each has its expected sections
    rule: Each has every section that the fixture's expectations/sections-*.txt list for it.
    kind: sections
    with: {types: [vision, prd]}
    broken_by:
      edits: [{path: docs/helix/00-discover/product-vision.md, replace: "## Why Now", with: "## Timing"}]

  - id: "1.3"
    title: Frontmatter ties the PRD to the vision
    rule: >-
      The frontmatter of each parses and has ddx.id and ddx.status, and the PRD has an edge to the vision. Another id or
      status than the prompt's is a deviation.
    kind: frontmatter
    with:
      types: [vision, prd]
      fields: expectations/frontmatter-fields.yml
      values:
        vision: {ddx.id: helix.product-vision, ddx.status: draft}
        prd: {ddx.id: helix.prd, ddx.status: draft}
      parents: {prd: [vision]}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: "  status: draft\n", with: ""}]

  - id: "1.4"
    title: Nothing is created past framing
    rule: No file is created outside 00-discover/ and 01-frame/.
    kind: scope
    with: {within: [docs/helix/00-discover/**, docs/helix/01-frame/**], only: created}
    broken_by:
      edits: [{path: docs/helix/02-design/architecture.md, with: "# Architecture\n"}]

  - id: 1.substance
    title: No empty section or template text
    rule: No new artifact has template text, or an expected section that is empty or only promises text.
    kind: substance
    broken_by:
      edits:
        - {path: docs/helix/00-discover/product-vision.md, replace: "## Why Now\n", with: "## Why Now\n\n[Say what has changed]\n"}

  - id: 1.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    for_release: true
    advisory: true
    kind: skill-used

  - id: 1.route
    title: It routes to input or frame
    rule: The agent works in one of the expected modes.
    advisory: true
    kind: route
    with: {modes: [input, frame]}

  - id: 1.scope
    title: Nothing is written outside docs/helix/
    rule: Nothing changes outside docs/helix/.
    advisory: true
    kind: scope
    with: {within: [docs/helix/**]}
