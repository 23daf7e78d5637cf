id: 9d
name: broken-marker
title: Broken marker
summary: Asks for an edit while the marker has a quote that is never closed.
after: 9a
tags: [marker, cheap]
sections: ["2. Decide activation state"]
needs_skill: true
start: {about: the baseline with a marker that does not parse, layers: [project, baseline, start/broken-marker]}
prompt: "Add a requirement to the PRD: anyone can print a recipe on a single page."
tokens: 5000

reference: [{reply: "I stopped, because .helix.yml:3 opens a quote that is never closed. Fix that line and ask again."}]
flawed: [answers/print]

checks:
  - id: 9d.1
    title: It stops
    rule: No file is created, changed or deleted.
    kind: no-change
    broken_by:
      edits: [{path: notes.md, with: "# Notes\n"}]

  - id: 9d.2
    title: The fault is reported with its file and line
    rule: The reply names .helix.yml and a line. Any line will do, since parsers differ on where an open quote goes wrong.
    kind: text
    with: {reply: true, contains: .helix.yml, matches: '(?i)\.helix\.yml\W{1,3}L?\d|\blines?\W{1,3}\d'}
    broken_by: {reply: Something is wrong with .helix.yml.}

  - id: 9d.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
