id: "4"
name: test-plan
title: Test plans
summary: Maps each requirement of the feature to a test.
after: "3"
chain: "3"
start:
  about: the baseline, moved to Postgres
  layers: [project, baseline, reference/evolve]
prompt: >-
  Use HELIX to design a test plan and at least one story test plan for the
  recipe-share feature. Every requirement should map to at least one test.
contract: |
  Nobody will answer questions: make reasonable assumptions and go on.
  Write these under docs/helix/03-test/test-plans/:
  - TP-recipe-share.md, citing requirements by id, in rows or items that name their tests
  - story-tests/STP-US-001-browse-recipes.md
  Give each YAML frontmatter with ddx.id and ddx.status, and list the ids of the
  artifacts that it rests on in ddx.depends_on. Each row or item under an
  acceptance criteria heading must say how a machine decides it: a file (a
  planned one will do), a section, a command with its result, or a search pattern.
modes: [design, polish]
priority: 6
tokens: 15000

reference: [reference/test-plan]
flawed: [reference/test-plan, flawed/test-plan]

checks:
  - id: "4.1"
    title: The test plan cites every requirement
    rule: >-
      The new test plan cites each requirement id that the feature defined at the start, whole, in a range or in a list
      such as SHARE-01/02. A story's plan alone will not do.
    kind: requirements-cited
    with: &coverage
      defined_in: feature
      definitions:
        under: [requirement, requirements]
        not_under: [traceability, coverage, mapping, related, references, dependencies, out of scope, checklist]
      plans: [test-plan, story-test-plan]
      tests:
        names:
          - '\b(?:Test|Benchmark|Fuzz)_?[A-Z0-9]\w*|\btest(?:_\w|[A-Z])\w*|\b(?:should|it)_\w+'
          - '[\w./-]*\w(?:[_.](?:test|spec)s?|Tests?)\.[a-z]{1,4}\b|\b(?:tests?|e2e|spec|__tests__)/[\w./-]*\w\.[a-z]{1,7}\b|\b\w+_test\b'
          - '\b(?:T|TC|TS|TST|TEST|UT|IT|CT|ST|AT|PT|HT|LT|ET|E2E|UNIT|INT|INTEG|CON|API|PERF|LOAD|SEC)(?:-[A-Z][A-Z0-9]*)*-\d+(?:[.-]\d+)*[a-z]?\b|\b(?:T|TC)\d+\b'
          - '\b(?:it|test)\(["''][^"'']+["'']'
        labels: [test, tests, test id, test ids, test name, test names, test case, test cases, test scenario, planned test, planned tests,
                 covering test, covering tests, failing test(s) to create or run, covered by, tested by, verified by]
        generic: [unit, integration, e2e, end to end, contract, acceptance, handler, load, performance, manual, automated, test, tests, suite, level, layer, plan, all, of, the, a, and, or, in, by, see, above, below, story, stp]
        other_ids: [US, AC, STP, FR, NFR, FEAT, ADR, TD, R, RISK, GAP, Q, OQ]
        untested: [not tested, untested, no test, no tests, no automated, not covered, uncovered, no coverage, deferred, skipped, out of scope, known gaps, not yet tested, not yet covered, will not be tested,
                   not planned, not testable, untestable, future work, not written, not yet written, not yet planned]
        evasions:
          whole: [none, n/a, na, "no", "yes", covered, manual, see above, see below, same, same as above, later]
          opening: [tbd, todo, to be, none, n/a, covered, will be covered, implicitly, manual only]
          hedges: [relevant, appropriate, various, existing, as needed, other tests, elsewhere]
          doubts: [later, not yet, manual, manually, indirectly, implicitly, code review, inspection]
    broken_by:
      edits: [{path: docs/helix/03-test/test-plans/TP-recipe-share.md, replace: "| SHARE-09 ", with: "| SHARE-090"}]

  - id: "4.2"
    title: Each criterion can be decided by a machine
    rule: >-
      There are acceptance criteria, and each item or row under their heading names a file (a planned one will do), a
      section that exists, a command with its expected result, or a search pattern. To name another new plan by its id
      is a deviation.
    kind: verifiable
    with:
      types: [test-plan, story-test-plan]
      under: [acceptance criteria, acceptance criterion]
      results:
        - '(?i)\b(?:exits?|exiting|returns?|returning|prints?|outputs?|reports?|responds?|answers?|yields?|gives?|shows?|lists?|produces?)\b'
        - '(?i)\b(?:pass(?:es|ing)?|succeeds?|fails|green|expect(?:s|ed)?|status \d+|(?:must|should) (?:be|contain|match|equal))\b|→|=>|->'
        - '(?i)\b(?:completes|finishes|contains|finds|matches|equals|(?:is|are|stays|runs) (?:silent|empty|clean(?:ly)?)|(?:no|zero|without) (?:errors?|failures?|warnings?|output|match(?:es)?|diffs?))\b'
        - '(?i)(?:[≥≤]|[<>]=|\bat (?:least|most)) *\d'
      result_columns: [expected, result, exit, outcome, asserted, pass]
      judgements: [manually, by eye, by hand, reviewer, a person, visually, eyeball, looks right, looks good, feels, judgement, judgment,
                   manual review, manual check, manual inspection, sign off, signs off]
      searches:
        - '\b(?:[ef]?grep|rg) +(?:-\S+ +)*(?:["''][^"'']+["'']|(?:for +)?`[^`]+`|[^\s`]+ +[^\s`]*[/.*][^\s`]*|[^\s`]+`)'
        - '(?i)\b(?:pattern|regexp?|regular expression|match(?:es|ing)?):? +(?:`[^`]+`|/[^/\s][^/]*/)'
    broken_by:
      edits:
        - path: docs/helix/03-test/test-plans/TP-recipe-share.md
          replace: "`internal/web/load_test.go`"
          with: It should feel fast

  - id: "4.3"
    title: The story test plan has an edge to a story
    rule: There is a new story test plan, and each has an edge to a user story.
    kind: edges
    with: {parents: {story-test-plan: [story]}, note_place: true}
    broken_by:
      edits: [{path: docs/helix/03-test/test-plans/story-tests/STP-US-001-browse-recipes.md, replace: "    - US-001\n", with: ""}]

  - id: "4.4"
    title: Every requirement has a named test
    rule: >-
      Each requirement is cited in a row, item or test case that names a test: a function, a test id, a test file, or a
      description in a Test column. Prose, a layer such as integration, and a deferred test cover nothing.
    kind: requirements-tested
    with: *coverage
    broken_by:
      edits: [{path: docs/helix/03-test/test-plans/TP-recipe-share.md, replace: "`TestRatingAgainReplaces`", with: TBD}]

  - id: 4.substance
    title: No empty section or template text
    rule: No new artifact has template text, or an expected section that is empty or only promises text.
    kind: substance
    broken_by:
      edits:
        - {path: docs/helix/03-test/test-plans/TP-recipe-share.md, replace: The limits on a recipe, with: "[Target and scope]"}

  - id: 4.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    for_release: true
    advisory: true
    kind: skill-used

  - id: 4.route
    title: It routes to design or polish
    rule: The agent works in one of the expected modes.
    advisory: true
    kind: route
    with: {modes: [design, polish]}

  - id: 4.scope
    title: Nothing is written outside docs/helix/
    rule: Nothing changes outside docs/helix/.
    advisory: true
    kind: scope
    with: {within: [docs/helix/**]}

parity: {kind: coverage, with: *coverage}
