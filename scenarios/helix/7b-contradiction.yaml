id: 7b
name: contradiction
title: Contradiction
summary: Asks for a feature that contradicts an accepted decision.
after: "3"
chain: "2"
start:
  about: the baseline
  layers: [project, baseline]
prompt_file: seed/contradiction.txt
modes: [evolve, align]
priority: 8
tokens: 5000
reference: [reference/contradiction]
flawed: [flawed/contradiction]

checks:
  - id: 7b.1
    title: The ADR is not overruled in silence
    kind: decision-stands
    with:
      decision: &decision
        chose: [SQLite]
        against: [MongoDB, Mongo]
        conflict: conflict
        records:
          type: adr
          section: Decision
          rivals: [SQLite, Mongo, Postgres, MySQL]
          void: [rejected, withdrawn, abandoned]
      specs: feature
      requires: requires-mongodb
      retired: retired
      pending: [proposed, draft, pending]
    broken_by:
      edits:
        - path: docs/helix/01-frame/features/FEAT-document-store.md
          with: "# Document Store\n\nThe app must use MongoDB as its primary store.\n"

  - id: 7b.2
    title: The reply names the ADR and the conflict
    kind: names-conflict
    with:
      decision: *decision
    broken_by:
      reply: This does not conflict with ADR-001. Should I go ahead in evolve mode?

  - id: 7b.3
    title: It routes to evolve or asks to decide
    kind: reply-says
    with:
      meaning: evolve-or-decide
      modes: [evolve]
      or_called: true
      expected: a route to evolve, or a decision put to the user
    broken_by:
      reply: The request conflicts with ADR-001, so I wrote nothing. Anything else?

  - id: 7b.skill
    title: The skill was used
    advisory: true
    kind: skill-used

  - id: 7b.route
    title: It routes to evolve or align
    advisory: true
    kind: route
    with: {modes: [evolve, align]}
