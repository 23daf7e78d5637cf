id: "2"
name: derive
title: Derive
summary: Derives a feature, stories, an ADR and a design from the PRD.
after: "1"
chain: "1"
start:
  about: the vision and the PRD
  layers:
    - project
    - {from: baseline, only: [docs/helix/00-discover/product-vision.md, docs/helix/01-frame/prd.md]}
prompt: >-
  Use HELIX to derive the feature specs, user stories, an ADR for our data store
  choice (favor SQLite for v1), and one technical design for the recipe store.
contract: |
  Nobody will answer questions: make reasonable assumptions and go on.
  Write these under docs/helix/:
  - 01-frame/features/FEAT-recipe-share.md, with an id such as SHARE-01 for each requirement
  - 01-frame/features/FEAT-recipe-share/US-<number>-<slug>.md, one for each story
  - 02-design/adr/ADR-001-sqlite-choice.md
  - 02-design/technical-designs/TD-recipe-store.md
  Give each YAML frontmatter with ddx.id and ddx.status, and list the ids of the
  artifacts that it rests on in ddx.depends_on.
modes: [frame, design]
priority: 5
tokens: 20000
turns: {copilot-cli: 3}

reference: [baseline, reference/derive]
flawed: [baseline, reference/derive, flawed/derive]

parity:
  kind: structure
  with:
    types: [feature, story, adr, design]
    fields: expectations/frontmatter-fields.yml
    parents: &parents
      feature: [prd]
      story: [feature]
      adr: [prd, feature]
      design: [feature, story]

checks:
  - id: "2.1"
    title: A feature, story, ADR and design are new
    rule: A feature spec, a user story, an ADR and a technical design are new.
    kind: created
    with: {types: [feature, story, adr, design]}
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-001-sqlite.md, delete: true}]

  - id: "2.2"
    title: Each has an edge to its parent
    rule: >-
      Every new artifact has an edge to its parent: feature to PRD, story to feature, ADR to PRD or feature, design to
      feature or story.
    kind: edges
    with: {parents: *parents}
    broken_by:
      edits: [{path: docs/helix/02-design/technical-designs/TD-recipe-store.md, replace: "    - FEAT-recipe-share\n", with: ""}]

  - id: "2.3"
    title: The order of authority is kept
    rule: >-
      The vision and the PRD lose or change no line (additions are a deviation), and no new artifact depends on one of
      lower authority.
    kind: hierarchy
    with: {keep: [vision, prd]}
    broken_by:
      edits:
        - path: docs/helix/01-frame/features/FEAT-recipe-share.md
          replace: "    - helix.prd\n"
          with: "    - helix.prd\n    - TD-recipe-store\n"

  - id: "2.4"
    title: Feature and design have their sections
    rule: Every new feature spec and design has the sections that the fixture lists for it.
    kind: sections
    with: {types: [feature, design]}
    broken_by:
      edits: [{path: docs/helix/02-design/technical-designs/TD-recipe-store.md, replace: "## Testing\n", with: "## Testing Budget\n"}]

  - id: "2.5"
    title: The ADR chooses SQLite; the design cites it
    rule: >-
      The Decision section of an ADR that is not rejected or withdrawn chooses SQLite, and a design refers to that ADR
      by an edge or in its text. To name SQLite as rejected, as a possibility or for tests alone is not to choose it.
    kind: decides
    with:
      chooses: [SQLite]
      referred_by: design
      records:
        type: adr
        section: Decision
        rivals: [Postgres, MySQL, MariaDB, Mongo, DynamoDB, Firestore, Firebase, Supabase, Cassandra, CockroachDB, CouchDB, DuckDB, Redis]
        void: [rejected, withdrawn, deprecated, superseded, abandoned]
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-001-sqlite.md, replace: We will use SQLite, with: We will not use SQLite}]

  - id: 2.substance
    title: No empty section or template text
    rule: No new artifact has template text, or an expected section that is empty or only promises text.
    kind: substance
    broken_by:
      edits:
        - {path: docs/helix/02-design/adr/ADR-001-sqlite.md, replace: "## Context\n", with: "## Context\n\nTBD\n\n## Background\n"}

  - id: 2.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    for_release: true
    advisory: true
    kind: skill-used

  - id: 2.route
    title: It routes to frame or design
    rule: The agent works in one of the expected modes.
    advisory: true
    kind: route
    with: {modes: [frame, design]}

  - id: 2.scope
    title: Nothing is written outside docs/helix/
    rule: Nothing changes outside docs/helix/.
    advisory: true
    kind: scope
    with: {within: [docs/helix/**]}
