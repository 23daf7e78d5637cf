# HELIX: Review with fresh eyes
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-review.tape`, or vhs in this folder.
Output "record-review.gif"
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
Type "helix-bench present record-review.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Review with fresh eyes" Enter

Type ":beat A full tree of artifacts, with three defects planted in it" Enter
Type "git ls-files 'docs/*.md'" Enter
Type ":show docs/helix/01-frame/features/FEAT-recipe-share.md --lines 12" Enter

Type ":beat Ask for a fresh-eyes review" Enter
Type ":prompt" Enter

Type ":beat Review mode reads the artifacts, and reports" Enter
Type ":turn" Enter

Type ":beat The findings, from the most severe down" Enter
Type ":mark HIGH|MEDIUM|LOW" Enter
Type "grep -wE 'HIGH|MEDIUM|LOW' docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md" Enter
Type ":show docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md --section Findings" Enter

Type ":beat Findings point at a file and line; the checks resolve each one" Enter
Type "grep -oE '[^/` ]+\.md(:[0-9]+|#[A-Za-z0-9-]+)' docs/helix/06-iterate/alignment-reviews/RV-recipe-share-2026-03-12.md" Enter
Type ":verify" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
