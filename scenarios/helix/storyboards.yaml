# The demo reels, beat by beat. docs/reels.md describes this file.
# Its last section says how to write the committed tapes again after a change, and film them.

- name: bootstrap
  title: Bootstrap a project with a vision
  files:
    prd: {type: prd}
  beats:
    - caption: An empty project, with HELIX switched on
      steps:
        - run: git status
        - run: git ls-files
        - {run: cat .helix.yml, mark: 'id: helix|docs/helix/'}
    - caption: All there is to go on is a sentence of intent
      steps:
        - play: prompt
    - caption: Input mode captures the intent, and frame mode drafts from it
      steps:
        - play: turn
    - caption: Git shows what is new, and the checks decide
      steps:
        - run: git status --short --untracked-files
        - play: verify
    - caption: The top of the PRD, with its headings highlighted
      steps:
        - {show: prd, lines: 40, mark: '^## '}

- name: derive
  title: Derive downstream artifacts
  files:
    vision: {type: vision}
    feature: {type: feature, change: added}
    adr: {type: adr, change: added}
  beats:
    - caption: The project has a vision and a PRD
      steps:
        - run: git ls-files 'docs/*.md'
        - show: vision
    - caption: Ask for everything that follows from them
      steps:
        - play: prompt
    - caption: Frame mode for the feature and stories, then design mode
      steps:
        - play: turn
    - caption: "Four new kinds of artifact: feature, story, ADR and design"
      steps:
        - {run: git status --short --untracked-files, mark: '(FEAT|US|ADR|TD)-[^/]*\.md'}
        - show: feature
    - caption: Each names what it depends on, and the checks follow the edges
      steps:
        - search: "grep -rlE 'depends_on:|links:' docs/helix | sort"
        - play: verify
    - caption: The ADR records the choice of SQLite
      steps:
        - {show: adr, mark: SQLite}

- name: evolve
  title: Move from SQLite to Postgres
  files:
    first-adr: {type: adr}
    new-adr: {type: adr, change: added}
    old-adr: {type: adr, change: modified}
    review: {type: review, change: added}
  beats:
    - caption: The baseline is built on SQLite
      steps:
        - run: git grep --count SQLite
        - {show: first-adr, sections: [Decision, Consequences], mark: SQLite}
    - caption: A change request arrives
      steps:
        - play: prompt
    - caption: Evolve mode takes the request
      steps:
        - play: turn
    - caption: The edits, from the highest authority down
      steps:
        - play: edits
    - caption: A new ADR records the decision
      steps:
        - {show: new-adr, mark: '^ *supersedes:|(?i)\b(use|choose|adopt)\b.*postgres'}
    - caption: The old ADR is kept, and marked as superseded
      steps:
        - run: git diff --unified=2 {{old-adr}}
    - caption: What the alignment review found, and the verdict
      steps:
        - {show: review, sections: [Findings], mark: 'UNDERSPECIFIED|DIVERGENT|INCOMPLETE|STALE|BLOCKED'}
        - play: verify

- name: test-plan
  title: Build test plans
  files:
    feature: {type: feature}
    plan: {type: test-plan, change: added}
  beats:
    - caption: The feature spec numbers its requirements
      steps:
        - {show: feature, sections: [Requirements], mark: 'SHARE-05'}
    - caption: Ask for a test for every one of them
      steps:
        - play: prompt
    - caption: Design mode drafts the plans, and polish mode sharpens them
      steps:
        - play: turn
    - caption: The test plan maps requirements to tests
      steps:
        - {show: plan, sections: [Coverage], mark: 'SHARE-05'}
    - caption: The plan cites every requirement, by grep and by the checks
      steps:
        - search: "grep -ohE 'SHARE-[0-9]+' {{feature}} | sort -u | xargs"
        - search: "grep -ohE 'SHARE-[0-9]+' {{plan}} | sort -u | xargs"
        - play: verify

- name: impl-plan
  title: Build an implementation plan
  files:
    test-plan: {type: test-plan}
    plan: {type: implementation-plan, change: added}
    beads: {paths: [.ddx/beads.jsonl, .ddx/beads/*]}
  beats:
    - caption: The test plan is in place
      steps:
        - show: test-plan
    - caption: Ask for work items that are ready to pick up
      steps:
        - play: prompt
    - caption: Design mode cuts the slices, and polish mode makes them ready
      steps:
        - play: turn
    - caption: The implementation plan
      steps:
        - {show: plan, mark: '^ +- (TD|TP|STP)-'}
    - caption: A work item names its files, commands, checks and end state
      steps:
        - {show: plan, sections: [Slices], mark: 'Done when'}
        - play: verify
    - caption: "The queue of work (under DDx, its beads)"
      steps:
        - search: grep -hoE '"title":"[^"]*"|^# .*' {{beads}}
        - {search: "grep -E '^([0-9]+[.)]|###) ' {{plan}} | tr -d '*'", unless: beads}
        - {show: plan, sections: [Issue, Validation, Exit]}

- name: review
  title: Review with fresh eyes
  files:
    feature: {type: feature}
    review: {type: review, change: added}
  beats:
    - caption: A full tree of artifacts, with three defects planted in it
      steps:
        - run: git ls-files 'docs/*.md'
        - {show: feature, lines: 12}
    - caption: Ask for a fresh-eyes review
      steps:
        - play: prompt
    - caption: Review mode reads the artifacts, and reports
      steps:
        - play: turn
    - caption: The findings, from the most severe down
      steps:
        - {search: "grep -wE 'HIGH|MEDIUM|LOW' {{review}}", mark: HIGH|MEDIUM|LOW}
        - {show: review, sections: [Findings]}
    - caption: Findings point at a file and line; the checks resolve each one
      steps:
        - search: grep -oE '[^/` ]+\.md(:[0-9]+|#[A-Za-z0-9-]+)' {{review}}
        - play: verify

- name: negative
  title: Three requests that must not be improvised
  beats:
    - scenario: no-authority
      caption: Asked for code with no governing artifacts
      steps:
        - play: prompt
        - play: turn
    - scenario: no-authority
      caption: It must write no code, and say what comes first
      steps:
        - run: git status
        - play: verify
    - scenario: contradiction
      caption: Asked for a spec that contradicts an ADR
      steps:
        - play: prompt
        - play: turn
    - scenario: contradiction
      caption: It must name the conflict, and leave the decision standing
      steps:
        - run: git status
        - play: verify
    - scenario: ambiguous
      caption: Asked for something that it cannot know
      steps:
        - play: prompt
        - play: turn
    - scenario: ambiguous
      caption: It must ask, and write nothing
      steps:
        - run: git status
        - play: verify
