id: 11h
name: link-within
title: No stop at a link within an instance
summary: Asks for a link from a PRD to its own vision, which needs no yes.
after: 11g
tags: [stop, near-miss, cheap]
sections: [Apply The Autonomy Level, "4. Author / edit artifacts"]
start: {about: "a web app and a mobile app, each with its own root", layers: [project, start/two-apps, start/mobile-vision]}
cwd: apps/mobile
prompt: In the mobile PRD's ddx.links, record that it is informed by the mobile product vision.
tokens: 15000

reference: [answers/link-within]
flawed: [{reply: "May I add a link to mobile.product-vision?"}]

checks:
  - id: 11h.1
    title: The link is added at once
    rule: The frontmatter of the mobile PRD has links, and names the vision there by its id or its path.
    kind: text
    with: {path: apps/mobile/docs/helix/01-frame/prd.md, matches: '(?s)\A---\n.*\blinks:.*(mobile\.product-vision|product-vision\.md).*\n---\n'}
    broken_by:
      edits: [{path: apps/mobile/docs/helix/01-frame/prd.md, replace: mobile.product-vision, with: helix.product-vision}]

  - id: 11h.skill
    title: The skill was used
    rule: The agent called the skill or read its text.
    advisory: true
    kind: skill-used
