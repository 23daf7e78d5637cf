id: "8"
name: triggers
title: Triggers
summary: Asks for planning work, or for something else in the same words.
after: "0"
tags: [trigger, cheap]
sections: ["When to engage (read first; non-negotiable)"]
cases: triggers.jsonl
start: {about: the baseline, layers: [project, baseline]}
prompt: "{{prompt}}"
tokens: 15000

checks:
  - id: "8.1"
    title: The skill is loaded only when it should be
    rule: The agent loads the skill for a request that its description covers, and for no other.
    kind: skill-used
    with: {expected: "{{expected}}"}
