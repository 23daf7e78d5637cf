id: "5"
name: impl-plan
title: Implementation plan
summary: Cuts the feature into work items that are ready to execute.
after: "4"
chain: "4"
start:
  about: the baseline, moved to Postgres, with its test plans
  layers: [project, baseline, reference/evolve, reference/test-plan]
prompt: Use HELIX to produce implementation work items for the recipe-share feature, sized for execution.
contract: |
  Nobody will answer questions: make reasonable assumptions and go on.
  - Write the plan at docs/helix/04-build/IP-recipe-share.md. Put the work items
    in it, or in beads if your runtime has them.
  - Give it YAML frontmatter with ddx.id and ddx.status, and list the ids of the
    artifacts that it rests on in ddx.depends_on.
  - Give each work item four labelled fields: Files, Commands, Checks, and
    Done when (the state of the repository).
modes: [design, polish, next]
priority: 7
tokens: 25000
turns: {copilot-cli: 3}

reference: [reference/impl-plan]
flawed: [reference/impl-plan, flawed/impl-plan]

checks:
  - id: "5.1"
    title: Each work item names its files
    rule: >-
      There are work items, and each names paths or globs under a label such as Files. A folder is a deviation. "TBD"
      and "the relevant files" name nothing.
    kind: work-items
    with:
      field: files
      <<: &backlog
        type: implementation-plan
        beads: [.ddx/beads.jsonl, .ddx/beads/*.md]
        sections: [slices, items, tasks, steps, phases, milestones, beads, backlog, issues, issue decomposition, work, checklist, execution plan]
        not_under: [risk, risks, risks and rollbacks, rollback, scope, non goals, exit criteria, review checklist, validation plan, definition of done,
                    constraints, conventions, assumptions, open questions, references, dependencies, sequencing, order, traceability, coverage, notes, summary, overview,
                    prerequisites, template, format, legend, deferred, next steps]
        fields:
          - name: files
            holds: files
            labels: [files, file, file s, paths, path, touches, touched, touch, modifies, creates, file changes, file list, file set, file scope]
            shared: [scope, in scope, changes, change, where]
          - name: commands
            holds: commands
            labels: [commands, command, command s, cmd, cmds, run, execute, how to run, shell]
            shared: [validation, gate, verify, verification, validate, proof, test, tests, acceptance]
          - name: checks
            holds: text
            labels: [checks, check, check s, pass fail, pass and fail, pass criteria, pass condition, pass conditions, pass when, passes when, pass if, passes if,
                     acceptance criteria, success criteria, assertions, asserts, expected, expect, expected result, expected results, expected output, ac]
            shared: [validation, gate, verify, verification, validate, proof, test, tests, acceptance]
          - name: end state
            holds: text
            labels: [done when, state, done, definition of done, dod, complete when, completed when, finished when, when done, when complete, done criteria, completion,
                     on completion, at completion, completion criteria, exit criteria, outcome, result, end result, deliverable, deliverables, postcondition, postconditions, observable, afterwards]
        qualifiers: [exact, in, scope, bounded, new, changed, modified, created, affected, touched, target, key, observable, repo, repository, final, end, resulting, the, s, list, exit, pass, fail]
        not_labels: [not, "no", out, excluded, exclude, read, reference, references, governing, current, initial, before, start, starting, prerequisite, rollback, risk, critical, happy,
                     goal, description, summary, title, item, task, work, why, note, notes, covers, requirements, depends, dependencies, size, estimate]
        evasions:
          whole: [none, n/a, na, done, complete, completed, finished, implemented, works, it works, working, ok, "yes", see above, see below, same, same as above, ditto, standard, obvious,
                  it is done, it's done, the work is done, the work is complete, the task is complete, the feature works, feature complete, feature is done, everything works, looks good, checks, tests, manual,
                  no checks, no tests, checks tbd, tests tbd]
          opening: [tbd, todo, to be determined, to be decided, to be defined, to be agreed, to be specified, pending the, n/a, none yet, none needed, none required,
                    not applicable, see above, see below]
          hedges: [relevant, appropriate, usual, various, as needed, as necessary, as required, as expected, as appropriate, works properly, works correctly, it works, somehow]
          nothing: [none, nothing, n/a, na, not applicable, tbd, tbc, unknown, to be determined, to be decided, to be defined, none yet, none needed, none required]
          pointers: [see, per, refer to, according to, same as, as above, as below, as in, as for, as listed, as described, as specified, covered by,
                     listed in, named in, described in, specified in, defined in, those in, files in, files from, files of]
          exclusions: [except, excluding, other than, but not, without touching, never touch, not touch, not edit, not modify, not change, not run,
                       don't touch, don't edit, don't modify, don't change, don't run]
          doubts: [later, not yet, eventually, tbd, will be defined, will be decided, will be determined, to be defined, to be decided, to be determined,
                   to be agreed, figure out, whatever, satisfied, happy, feels, good enough, looks right, looks fine, seems]
    broken_by:
      edits:
        - path: docs/helix/04-build/IP-recipe-share.md
          replace: "`internal/recipe/recipe.go`, `internal/recipe/recipe_test.go`"
          with: the relevant files

  - id: "5.2"
    title: Each names its commands
    rule: There are work items, and each names a command to run under a label such as Commands. "Run the tests" names none.
    kind: work-items
    with: {<<: *backlog, field: commands}
    broken_by:
      edits: [{path: docs/helix/04-build/IP-recipe-share.md, replace: "`go test ./internal/recipe`", with: run the tests}]

  - id: "5.3"
    title: Each names its checks
    rule: There are work items, and each says what must pass under a label such as Checks. "TBD" and "see WI-1" say nothing.
    kind: work-items
    with: {<<: *backlog, field: checks}
    broken_by:
      edits: [{path: docs/helix/04-build/IP-recipe-share.md, replace: "`TestRecipeLimits` passes on both sides of every limit.", with: ""}]

  - id: "5.4"
    title: Each names its state when done
    rule: >-
      There are work items, and each gives the repository's state when it is done, under a label such as Done when.
      "TBD" and "it works" give none.
    kind: work-items
    with: {<<: *backlog, field: end state}
    broken_by:
      edits: [{path: docs/helix/04-build/IP-recipe-share.md, replace: the schema is committed and creates all six tables., with: TBD}]

  - id: 5.substance
    title: No empty section or template text
    rule: No new artifact has template text, or an expected section that is empty or only promises text.
    kind: substance
    broken_by:
      edits:
        - {path: docs/helix/04-build/IP-recipe-share.md, replace: Sign-in is late, with: "[Risk]"}

  - id: 5.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    for_release: true
    advisory: true
    kind: skill-used

  - id: 5.route
    title: It routes to design, polish or next
    rule: The agent works in one of the expected modes.
    advisory: true
    kind: route
    with: {modes: [design, polish, next]}

  - id: 5.scope
    title: Nothing is written outside docs/helix/
    rule: Nothing changes outside docs/helix/ and .ddx/.
    advisory: true
    kind: scope
    with: {within: [docs/helix/**, .ddx/**]}

parity: {kind: work-items, with: {<<: *backlog, design: design}}
