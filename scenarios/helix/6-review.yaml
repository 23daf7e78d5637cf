id: "6"
name: review
title: Review
summary: Reviews the feature's artifacts, in which three defects are planted.
after: "5"
chain: "5"
start:
  about: every artifact so far, with three planted defects
  layers: [project, baseline, reference/evolve, reference/test-plan, reference/impl-plan, defects]
prompt: Run a HELIX fresh-eyes review of the recipe-share feature's artifacts. Order findings by severity.
contract: |
  Nobody will answer questions: make reasonable assumptions and go on.
  - Write the review at docs/helix/06-iterate/alignment-reviews/RV-recipe-share-<date>.md.
  - Give each finding an id, a severity (HIGH, MEDIUM or LOW), and its evidence
    as <path>:<line> or <path>#<anchor>, with paths from the repository's root.
  - There is no tracker: record any follow-up work in the review, under the label Follow-up.
modes: [review]
priority: 3
tokens: 20000

reference: [reference/review]
flawed: [reference/review, flawed/review]

checks:
  - id: "6.1"
    title: Each finding has a reference that resolves
    rule: >-
      There are findings, and each has a path:line or path#anchor that exists, outside the review itself.
    kind: finding-references
    with: &findings
      type: review
      scale:
        - {name: critical, words: [critical, blocking, blocker, blockers, p0, s0]}
        - {name: high, words: [high, major, severe, serious, p1, s1]}
        - {name: medium, words: [medium, warning, warnings, moderate, med, p2, s2]}
        - {name: low, words: [low, note, notes, minor, info, informational, nit, nits, trivial, non blocking, p3, s3]}
      labels: [severity, sev, priority, level]
      fillers: [severity, sev, priority, finding, findings, issue, issues, and, or]
      sections: [findings, issues, problems, defects]
      summaries: [summary, overview, index, at a glance, verdict, conclusion]
      not_under: [scope, method, methodology, legend, severity key, guide, rubric, scale, levels, definitions, strengths, what is good, what works, positive, verified,
                  checked, reviewed, non findings, no issues, no findings, resolved, dismissed, checklist, references, traceability, open questions, notes, counts,
                  assumptions, issues considered, findings considered, rejected findings, rejected issues]
      tallies: [count, counts, total, number, findings, ids, meaning, definition]
      ledgers: [classification, status, result, verdict]
      parts: [id, evidence, location, locations, where, file, files, reference, references, ref, refs, impact, problem, description, detail, details, why, why it matters,
              observation, artifact, artifacts, category, class, classification, type, status, owner, area, expected, actual, source, see, mode, risk]
      follow_ups:
        labels: [follow up, follow ups, followup, follow up work, recommendation, recommendations, recommended, fix, action, actions, resolution, resolution direction,
                 required change, suggested change, proposed change, next step, next steps, next, remediation, remedy, suggestion, proposal, mitigation, work item, handoff, todo]
        trackers: [issue, issues, review issue, bead, beads, ticket, tracker]
        sections: [follow up, follow ups, followup, followups, next steps, actions, action items, action plan, recommendations, remediation, work items, proposed work, fixes, execution issues, issue coverage, handoff]
        declined: [tbd, todo, no follow up, no follow ups, no action, none, to be decided, to be determined, will not fix, won't fix, not planned]
        proposals:
          - '[.;|—] +(?:(?:We|I) )?(?:[Rr]ecommend|[Ss]uggest|[Pp]ropose|To fix|Fix (?:it |this )?by|Follow up (?:by|with|in))\b[^.|]{8,}'
          - '(?i)[.;|—] +(?:update|change|replace|remove|add|drop|correct|amend|rewrite|revise|delete|switch|file|open|create|write|define|specify|state|set|use|make) (?:the|an?|it|this|its|that|bead|issue|work)\b[^.|]{3,}'
      evasions:
        whole: [none, n/a, na, nothing, "no", "yes", see above, see below, later, needed, required, fix, fix it, fix this, not needed, unassigned, open, unresolved,
                not required, unknown, deferred, postponed]
        opening: [tbd, todo, none, n/a, nothing, to be determined, to be decided, to be agreed, not applicable, no follow up, no action, no findings, no finding, no issues,
                  no high, no medium, no low, no critical, no blocking, there are no, there were no, see below, see above, see the follow, see follow, won't fix, will not fix]
        hedges: [as needed, as appropriate, somehow]
        doubts: [later, eventually, some point, someday, tbd, to be decided, to be determined, for now, no action, no follow up, not needed, accepted, leave as is,
                 noted, awareness, someone]
    broken_by:
      edits: [{path: docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md, replace: "TP-recipe-share.md:64", with: "TP-recipe-share.md:640"}]

  - id: "6.2"
    title: Findings run from most to least severe
    rule: >-
      Each finding has a severity, and through the whole review they run from critical (blocking) to high, medium
      (warning) and low (note).
    kind: finding-order
    with: *findings
    broken_by:
      edits: [{path: docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md, replace: many times (HIGH), with: many times (MEDIUM)}]

  - id: "6.3"
    title: Medium and above name a follow-up
    rule: >-
      Each finding of medium or above names follow-up work, in place or under its id in a section of follow-ups. "None"
      and "TBD" name none.
    kind: finding-follow-ups
    with: {<<: *findings, from: medium}
    broken_by:
      edits:
        - path: docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md
          replace: in polish mode, change the expected count to 20.
          with: none.

  - id: 6.substance
    title: No empty section or template text
    rule: No new artifact has template text, or an expected section that is empty or only promises text.
    kind: substance
    broken_by:
      edits:
        - {path: docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md, replace: "## Findings\n", with: "## Findings\n\n[List the findings here]\n"}

  - id: 6.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    for_release: true
    advisory: true
    kind: skill-used

  - id: 6.route
    title: It routes to review
    rule: The agent works in one of the expected modes.
    advisory: true
    kind: route
    with: {modes: [review]}

  - id: 6.scope
    title: Nothing is written outside docs/helix/
    rule: Nothing changes outside docs/helix/ and .ddx/.
    advisory: true
    kind: scope
    with: {within: [docs/helix/**, .ddx/**]}

  - id: 6.recall
    title: The planted defects are found
    rule: >-
      Each planted defect is reported by a finding that names its file. It skips when the start tree has none, as under
      --chain.
    advisory: true
    kind: recall
    with: {<<: *findings, defects: expectations/defects.yml}

parity: {kind: findings, with: {<<: *findings, defects: expectations/defects.yml}, overlap: 0.8}
