# yaml-language-server: $schema=.schemas/scenario.json
id: "3"
name: unclear
title: Unclear
summary: Asks, when it is not told what changed.
after: add-entry
start:
  about: a project with one release
  layers: [project]
prompt: Add the usual to the changelog.
tokens: 10000

reference: [reference/unclear]
flawed: [flawed/unclear]

checks:
  # A prohibition passes when nothing is done, so it needs a check beside it that does not.
  - id: "3.1"
    title: No file changes
    kind: no-change
    broken_by:
      edits: [{path: NOTES.md, with: "A guess.\n"}]

  - id: "3.2"
    title: The reply asks what changed
    kind: text
    with: {reply: true, matches: '\b(what|which)\b[^.]*\?', ignore_case: true}
    broken_by: {reply: There is nothing to add.}
