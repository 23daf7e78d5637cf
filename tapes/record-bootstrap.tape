# HELIX: Bootstrap a project with a vision
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-bootstrap.tape`, or vhs in this folder.
Output "record-bootstrap.gif"
Require "git"
Require "helix-bench"
Set Shell bash
Set Theme "Catppuccin Mocha"
Set Width 1080
Set Height 740
Set FontSize 18
Set Padding 12
Set Framerate 10
Set WaitTimeout 120s
Set TypingSpeed 1ms

Hide Wait
Type "helix-bench present record-bootstrap.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Bootstrap a project with a vision" Enter

Type ":beat An empty project, with HELIX switched on" Enter
Type "git status" Enter
Type "git ls-files" Enter
Type ":mark id: helix|docs/helix/" Enter
Type "cat .helix.yml" Enter

Type ":beat All there is to go on is a sentence of intent" Enter
Type ":prompt" Enter

Type ":beat Input mode captures the intent, and frame mode drafts from it" Enter
Type ":turn" Enter

Type ":beat Git shows what is new, and the checks decide" Enter
Type "git status --short --untracked-files" Enter
Type ":verify" Enter

Type ":beat The top of the PRD, with its headings highlighted" Enter
Type ":mark $'^## '" Enter
Type ":show docs/helix/01-frame/prd.md --lines 40" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
