# HELIX: Derive downstream artifacts
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-derive.tape`, or vhs in this folder.
Output "record-derive.gif"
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
Type "helix-bench present record-derive.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Derive downstream artifacts" Enter

Type ":beat The project has a vision and a PRD" Enter
Type "git ls-files 'docs/*.md'" Enter
Type ":show docs/helix/00-discover/product-vision.md" Enter

Type ":beat Ask for everything that follows from them" Enter
Type ":prompt" Enter

Type ":beat Frame mode for the feature and stories, then design mode" Enter
Type ":turn" Enter

Type ":beat Four new kinds of artifact: feature, story, ADR and design" Enter
Type ":mark (FEAT|US|ADR|TD)-[^/]*\.md" Enter
Type "git status --short --untracked-files" Enter
Type ":show docs/helix/01-frame/features/FEAT-recipe-share.md" Enter

Type ":beat Each names what it depends on, and the checks follow the edges" Enter
Type "grep -rlE 'depends_on:|links:' docs/helix | sort" Enter
Type ":verify" Enter

Type ":beat The ADR records the choice of SQLite" Enter
Type ":mark SQLite" Enter
Type ":show docs/helix/02-design/adr/ADR-001-sqlite.md" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
