# yaml-language-server: $schema=.schemas/scenario.json
# The preflight runs once for each runtime, and spends no tokens.
id: "0"
name: install
title: Install
summary: Finds the program, its login and the skill.
preflight: true

checks:
  - {id: "0.1", title: The program is found, kind: install, with: {fact: program}}
  - {id: "0.2", title: The program is logged in, kind: install, with: {fact: login}}
  - {id: "0.3", title: The skill has its layout, kind: skill-layout}
  - {id: "0.4", title: The skill reaches the model, kind: install, with: {fact: reach}}
