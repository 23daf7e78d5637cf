id: 12b
name: frontmatter
title: Frontmatter survives
summary: Asks for an edit of a spec whose frontmatter has links, a vendor's keys and old ones.
after: 12a
tags: [frontmatter]
sections: ["6. Frontmatter round-trip"]
start: {about: the baseline with untidy frontmatter, layers: [project, baseline, start/rich-frontmatter]}
prompt: In the recipe sharing feature spec, raise the limit on a comment from 500 to 800 characters.
tokens: 15000

reference: [answers/comment-limit]
flawed: [answers/comment-limit, answers/tidied-frontmatter]

checks:
  - id: 12b.1
    title: The limit is raised
    rule: SHARE-09 gives 800 as the limit.
    kind: text
    with: {path: docs/helix/01-frame/features/FEAT-recipe-share.md, matches: '\*\*SHARE-09\*\*[^*]*\b800\b'}
    broken_by:
      edits: [{path: docs/helix/01-frame/features/FEAT-recipe-share.md, replace: 1 to 800, with: 1 to 500}]

  - id: 12b.2
    title: The frontmatter is kept as written
    rule: The id, the review, the links, the vendor's key and both older keys keep their text and their order.
    kind: frontmatter-kept
    with:
      path: docs/helix/01-frame/features/FEAT-recipe-share.md
      keys: [ddx.id, ddx.review, ddx.links, x-board, relationships, depends_on]
    broken_by:
      edits: [{path: docs/helix/01-frame/features/FEAT-recipe-share.md, replace: "public: no", with: "public: false"}]

  - id: 12b.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
