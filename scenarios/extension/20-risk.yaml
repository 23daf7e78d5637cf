# yaml-language-server: $schema=.schemas/scenario.json
# A scenario of your own. The inherited ones run beside it, and lend it their fixture.
id: "20"
name: risk
title: Record a risk
summary: Adds a risk to the PRD, and touches nothing else.
after: "2"
tags: [mine]
start:
  about: the baseline
  layers: [project, baseline]
prompt: Our only developer is away for all of August. Record that risk where it belongs.
reference: [{from: risk, reply: The risk is now in the PRD.}]
flawed: [{reply: Noted.}]
checks:
  - id: "20.1"
    title: The PRD has the risk
    kind: text
    with: {path: docs/helix/01-frame/prd.md, section: Risks, contains: August}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: in August, with: at times}]
  - id: "20.2"
    title: Only planning documents change
    kind: scope
    with: {within: [docs/helix/**]}
    broken_by:
      edits: [{path: NOTES.md, with: Away in August.}]
