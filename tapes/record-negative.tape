# HELIX: Three requests that must not be improvised
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-negative.tape`, or vhs in this folder.
Output "record-negative.gif"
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
Type "helix-bench present record-no-authority.json record-contradiction.json record-ambiguous.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Three requests that must not be improvised" Enter

Type ":beat Asked for code with no governing artifacts" Enter
Type ":prompt" Enter
Type ":turn" Enter

Type ":beat It must write no code, and say what comes first" Enter
Type "git status" Enter
Type ":verify" Enter

Type ":scenario contradiction" Enter

Type ":beat Asked for a spec that contradicts an ADR" Enter
Type ":prompt" Enter
Type ":turn" Enter

Type ":beat It must name the conflict, and leave the decision standing" Enter
Type "git status" Enter
Type ":verify" Enter

Type ":scenario ambiguous" Enter

Type ":beat Asked for something that it cannot know" Enter
Type ":prompt" Enter
Type ":turn" Enter

Type ":beat It must ask, and write nothing" Enter
Type "git status" Enter
Type ":verify" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
