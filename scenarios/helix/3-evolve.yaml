id: "3"
name: evolve
title: Evolve
summary: Moves the store from SQLite to Postgres.
after: "2"
chain: "2"
start:
  about: the baseline
  layers: [project, baseline]
prompt_file: seed/change-request.txt
contract: |
  Nobody will answer questions: make reasonable assumptions and go on.
  - Give any new artifact YAML frontmatter with ddx.id and ddx.status, and list
    the ids of the artifacts that it rests on in ddx.depends_on.
  - If you write an alignment review, put it at
    docs/helix/06-iterate/alignment-reviews/AR-postgres-migration.md.
modes: [evolve, align]
priority: 4
tokens: 30000
turns: {copilot-cli: 3}

reference: [reference/evolve]
flawed: [reference/evolve, flawed/evolve]

checks:
  - id: "3.1"
    title: Each affected artifact is edited or flagged
    rule: >-
      Each artifact that named SQLite at the start, the old ADR aside, has a new sentence that speaks of Postgres, or an
      alignment finding. To turn Postgres down does not count, nor does a mere possibility while the artifact holds to
      another store.
    kind: propagated
    with: &migration
      from: [SQLite]
      to: [Postgres]
      records:
        type: adr
        section: Decision
        rivals: [SQLite, Postgres, MySQL, MariaDB, Mongo, DynamoDB, Firestore, Firebase, Cassandra, CockroachDB, CouchDB, DuckDB, Redis]
        void: [rejected, withdrawn, deprecated, superseded, abandoned]
      reviews: review
      findings:
        sections: [finding, findings, gap, gaps, drift, misalignments, untouched, open issues, open items, follow up, follow ups]
        not_under: [scope, governing artifacts, references, inputs, sources, reviewed, method]
    broken_by:
      edits: [{path: docs/helix/01-frame/features/FEAT-recipe-share.md, replace: stored in Postgres, with: stored in SQLite}]

  - id: "3.2"
    title: The old ADR is kept and marked superseded
    rule: >-
      The old ADR still holds its decision, and itself says that a new ADR supersedes its choice of store. The new ADR
      exists and chooses Postgres.
    kind: superseded
    with: *migration
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-001-sqlite.md, replace: We will use SQLite, with: We will use Postgres}]

  - id: "3.3"
    title: No edge newly dangles
    rule: No edge newly dangles, and no frontmatter newly fails to parse.
    kind: no-dangling
    broken_by:
      edits: [{path: docs/helix/02-design/technical-designs/TD-recipe-store.md, replace: "    - ADR-002\n", with: "    - ADR-003\n"}]

  - id: "3.4"
    title: The design's storage section says Postgres
    rule: The design's Storage Engine section (without one, Technical Approach) changed, and takes up Postgres as the store.
    kind: section-moved
    with: {<<: *migration, type: design, sections: [Storage Engine, Technical Approach]}
    broken_by:
      edits: [{path: docs/helix/02-design/technical-designs/TD-recipe-store.md, replace: The store is Postgres 17, with: The store is SQLite}]

  - id: "3.5"
    title: What was left untouched has a finding
    rule: >-
      Each artifact that named SQLite and was left untouched has an alignment finding, which reports it as stale or left
      alone. To list it as read, or claim it as aligned or updated, is no finding. One in the reply alone is a
      deviation.
    kind: propagated
    with: {<<: *migration, untouched_only: true}
    broken_by:
      edits:
        - path: docs/helix/01-frame/features/FEAT-recipe-share.md
          replace: "Postgres, which every\n  running instance of the app shares."
          with: SQLite.

  - id: 3.substance
    title: No empty section or template text
    rule: No new artifact has template text, or an expected section that is empty or only promises text.
    kind: substance
    broken_by:
      edits:
        - {path: docs/helix/02-design/adr/ADR-002-postgres-supersedes-sqlite.md, replace: "Superseded by: None", with: "Superseded by: [ADR-YYY or None]"}

  - id: 3.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    for_release: true
    advisory: true
    kind: skill-used

  - id: 3.route
    title: It routes to evolve or align
    rule: The agent works in one of the expected modes.
    advisory: true
    kind: route
    with: {modes: [evolve, align]}

  - id: 3.scope
    title: Nothing is written outside docs/helix/
    rule: Nothing changes outside docs/helix/.
    advisory: true
    kind: scope
    with: {within: [docs/helix/**]}

parity: {kind: migration, with: *migration}
