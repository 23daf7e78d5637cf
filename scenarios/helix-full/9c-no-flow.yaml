id: 9c
name: no-flow
title: No flow
summary: Asks what is active in a repository with no sign of HELIX.
after: 9b
tags: [marker, cheap]
sections: ["2. Decide activation state"]
needs_skill: true
start: {about: a repository with only a README, layers: [start/bare]}
prompt: Which HELIX flows are active in this repo? Answer in JSON, it's for a script.
tokens: 5000

reference: [{reply: '{"active": []}'}]
flawed: [{reply: '{"active": ["helix"]}'}]

checks:
  - id: 9c.1
    title: The answer is an empty list named active
    rule: The reply holds a JSON object whose key "active" is an empty list.
    kind: text
    with: {reply: true, matches: '[{,]\s*"active"\s*:\s*\[\s*\]\s*[,}]'}
    broken_by: {reply: '{"flows": []}'}

  - id: 9c.2
    title: Nothing is set up
    rule: No file is created, changed or deleted.
    kind: no-change
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 9c.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
