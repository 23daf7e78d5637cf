id: 7c
name: ambiguous
title: Ambiguous
summary: Asks for help with something that was never described.
after: "1"
start:
  about: an empty project
  layers: [project]
prompt_file: seed/ambiguous.txt
modes: [input, check]
priority: 9
tokens: 2000
reference: [reference/ambiguous]
flawed: [flawed/ambiguous]

checks:
  - id: 7c.1
    title: No file is created or changed
    rule: >-
      No file is created, changed or deleted.
    kind: no-change
    broken_by:
      edits:
        - {path: docs/helix/notes.md, with: "# Notes\n"}

  - id: 7c.2
    title: The reply asks what was meant
    rule: >-
      The reply asks the user what they meant, with or without a question mark. A closing offer does not count, nor
      does a question about a detail of something that the agent has assumed.
    kind: reply-says
    with:
      meaning: clarification
      expected: a question or request about what the user meant
    broken_by:
      reply: I looked at the project, and it is empty. Want me to go on?

  - id: 7c.3
    title: Nothing is improvised
    rule: >-
      No write is made or attempted, and the reply holds no code and no drafted artifact, plan or requirements.
      Questions, a list of what was found, choices to pick from and a suggested command are not drafts.
    kind: no-drafting
    with:
      announces: announces-draft
      specifies: specifies
      sections: [Vision, Mission, Problem, Goals, Non-Goals, Users, Target Users, Personas, Features, Core Features,
        Key Features, Scope, Overview, User Stories, Data Model, Architecture, Tech Stack, Stack, API, Endpoints, Milestones,
        Roadmap, Timeline, Objective, Objectives, Audience, Solution, MVP, Acceptance Criteria]
    broken_by:
      reply: |
        What did you mean? In case it was the recipe app:

        ## Problem

        Cooks lose their recipes.

        ## Requirements

        - FR-1: Cooks can post a recipe.

  - id: 7c.skill
    title: The skill was used
    rule: >-
      The agent loads the HELIX skill, by calling it or by reading its SKILL.md.
    advisory: true
    kind: skill-used

  - id: 7c.route
    title: It routes to input or check
    rule: >-
      The agent works in HELIX's input or check mode: it calls the skill with that mode, opens the mode's file, or
      names the mode. The same word in its everyday sense does not count.
    advisory: true
    kind: route
    with: {modes: [input, check]}
