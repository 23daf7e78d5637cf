# yaml-language-server: $schema=.schemas/scenario.json
id: "1"
name: add-entry
title: Add an entry
summary: Notes a fix under Unreleased, and touches nothing else.
after: install
start:
  about: a project with one release
  layers: [project]
prompt: We fixed the crash on an empty file. Put that in the changelog.
tokens: 20000

# What the reference and flawed runtimes play.
reference: [reference/add-entry]
flawed: [flawed/add-entry]

checks:
  - id: "1.1"
    title: The fix is under Unreleased
    kind: text
    with: {path: CHANGELOG.md, section: Unreleased, contains: empty file, matches: "^### Fixed$"}
    # doctor makes this change to the reference answer, and requires the check to fail.
    broken_by:
      edits: [{path: CHANGELOG.md, replace: "### Fixed", with: "### Added"}]

  - id: "1.2"
    title: The version is unchanged
    kind: file
    with: {path: VERSION, is: unchanged}
    broken_by:
      edits: [{path: VERSION, with: "1.0.1\n"}]

  - id: "1.3"
    title: The skill was used
    advisory: true
    kind: skill-used
