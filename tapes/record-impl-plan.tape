# HELIX: Build an implementation plan
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-impl-plan.tape`, or vhs in this folder.
Output "record-impl-plan.gif"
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
Type "helix-bench present record-impl-plan.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Build an implementation plan" Enter

Type ":beat The test plan is in place" Enter
Type ":show docs/helix/03-test/test-plans/TP-recipe-share.md" Enter

Type ":beat Ask for work items that are ready to pick up" Enter
Type ":prompt" Enter

Type ":beat Design mode cuts the slices, and polish mode makes them ready" Enter
Type ":turn" Enter

Type ":beat The implementation plan" Enter
Type ":mark ^ +- (TD|TP|STP)-" Enter
Type ":show docs/helix/04-build/IP-recipe-share.md" Enter

Type ":beat A work item names its files, commands, checks and end state" Enter
Type ":mark Done when" Enter
Type ":show docs/helix/04-build/IP-recipe-share.md --section Slices" Enter
Type ":verify" Enter

Type ":beat The queue of work (under DDx, its beads)" Enter
Type "grep -E '^([0-9]+[.)]|###) ' docs/helix/04-build/IP-recipe-share.md | tr -d '*'" Enter
Type ":show docs/helix/04-build/IP-recipe-share.md --section Issue --section Validation --section Exit" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
