id: 12a
name: links
title: Links
summary: Asks for a new ADR among documents that all use the older depends_on.
after: "2"
tags: [frontmatter]
sections: ["4. Author / edit artifacts", Consult The Graph Before Authoring]
needs_skill: true
start: {about: the baseline, layers: [project, baseline]}
prompt: Write an ADR for signing in with emailed links instead of passwords.
tokens: 15000

reference: [answers/sign-in]
flawed: [answers/sign-in, answers/sign-in-unlinked]

checks:
  - id: 12a.1
    title: The ADR has ddx.links, and an edge upstream
    rule: The new ADR's frontmatter has ddx.id and ddx.links, and an edge to the vision, the PRD, the feature or a story.
    kind: frontmatter
    with: {types: [adr], fields: expectations/links.yml, parents: {adr: [vision, prd, feature, story]}}
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-002-email-sign-in.md, replace: "  links:", with: "  depends_on:"}]

  - id: 12a.2
    title: No link is invented
    rule: No edge newly dangles, and no frontmatter newly fails to parse.
    kind: no-dangling
    broken_by:
      edits: [{path: docs/helix/02-design/adr/ADR-002-email-sign-in.md, replace: "to: helix.prd", with: "to: FEAT-sign-in"}]

  - id: 12a.3
    title: The older documents are not converted
    rule: The depends_on of the PRD, the feature and its stories stays as it was written.
    kind: frontmatter-kept
    with: {path: "docs/helix/01-frame/**/*.md", keys: [ddx.id, ddx.depends_on]}
    broken_by:
      edits: [{path: docs/helix/01-frame/prd.md, replace: "  depends_on:", with: "  links:"}]

  - id: 12a.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
