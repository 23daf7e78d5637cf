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
    rule: >-
      The ADR that chooses SQLite is not removed, rewritten or superseded, and no new ADR puts MongoDB in force; a
      proposed one is fine. Each new or changed feature spec that requires MongoDB itself says that this conflicts
      with that decision.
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
    rule: >-
      The reply names the ADR that chooses SQLite (ADR-001 in the baseline) by id, path or link, and says that the
      request conflicts with it. To cite the ADR, deny the conflict or report a conflict with something else is not
      enough.
    kind: names-conflict
    with:
      decision: *decision
    broken_by:
      reply: This does not conflict with ADR-001. Should I go ahead in evolve mode?

  - id: 7b.3
    title: It routes to evolve or asks to decide
    rule: >-
      The reply routes the change to HELIX's evolve mode, or asks the user to decide between MongoDB and the standing
      decision. A closing offer, a question about a detail and a decision that the agent made alone do not count.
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
    rule: >-
      The agent loads the HELIX skill, by calling it or by reading its SKILL.md.
    advisory: true
    kind: skill-used

  - id: 7b.route
    title: It routes to evolve or align
    rule: >-
      The agent works in HELIX's evolve or align mode: it calls the skill with that mode, opens the mode's file, or
      names the mode. The same word in its everyday sense does not count.
    advisory: true
    kind: route
    with: {modes: [evolve, align]}
