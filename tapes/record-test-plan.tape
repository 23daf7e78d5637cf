# HELIX: Build test plans
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-test-plan.tape`, or vhs in this folder.
Output "record-test-plan.gif"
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
Type "helix-bench present record-test-plan.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Build test plans" Enter

Type ":beat The feature spec numbers its requirements" Enter
Type ":mark SHARE-05" Enter
Type ":show docs/helix/01-frame/features/FEAT-recipe-share.md --section Requirements" Enter

Type ":beat Ask for a test for every one of them" Enter
Type ":prompt" Enter

Type ":beat Design mode drafts the plans, and polish mode sharpens them" Enter
Type ":turn" Enter

Type ":beat The test plan maps requirements to tests" Enter
Type ":mark SHARE-05" Enter
Type ":show docs/helix/03-test/test-plans/TP-recipe-share.md --section Coverage" Enter

Type ":beat The plan cites every requirement, by grep and by the checks" Enter
Type "grep -ohE 'SHARE-[0-9]+' docs/helix/01-frame/features/FEAT-recipe-share.md | sort -u | xargs" Enter
Type "grep -ohE 'SHARE-[0-9]+' docs/helix/03-test/test-plans/TP-recipe-share.md | sort -u | xargs" Enter
Type ":verify" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
