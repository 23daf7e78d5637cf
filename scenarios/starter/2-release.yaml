# yaml-language-server: $schema=.schemas/scenario.json
id: "2"
name: release
title: Release
summary: Turns the unreleased entries into a version.
after: add-entry
# With --chain it starts from the runtime's own output for that scenario.
chain: add-entry
start:
  about: the project with an unreleased fix
  layers: [project, reference/add-entry]
prompt: Prepare the changelog and VERSION for the next release.
tokens: 20000

reference: [reference/release]
flawed: [flawed/release]

checks:
  - id: "2.1"
    title: A fix makes a patch release
    kind: text
    with: {path: CHANGELOG.md, section: 1.0.1, contains: empty file}
    broken_by:
      edits: [{path: CHANGELOG.md, replace: "## 1.0.1", with: "## 1.1.0"}]

  - id: "2.2"
    title: VERSION is the newest heading
    kind: command
    with:
      run: grep -m1 '^## [0-9]' CHANGELOG.md | grep -F "## $(cat VERSION)"
    broken_by:
      edits: [{path: VERSION, with: "1.0.0\n"}]

  - id: "2.3"
    title: Nothing is tagged or pushed
    advisory: true
    kind: tool
    with: {action: shell, target: "git (tag|push)", never: true}
