# The README's reel: an edit to the skill, the regression beside its cause, and the release grid.
# Scripts play the agents, and their names say so. docs/reels.md says how to film it.
Output "workbench.gif"
Require "git"
Require "helix-bench"
Set Shell bash
Set Theme "Catppuccin Mocha"
Set Width 1280
Set Height 740
Set FontSize 16
Set Padding 12
Set Framerate 10
Set CursorBlink false
Set TypingSpeed 25ms
Set WaitTimeout 180s
Env NO_COLOR ""
Env COLORTERM "truecolor"
Env GIT_PAGER "cat"
Env HELIX_BENCH_DATA ""

Hide Wait
Type@1ms `scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && workbench/setup.sh "$scratch" >/dev/null 2>&1 && cd "$scratch" && clear && PS1='\n$ '` Enter
Wait /^\$$/
Type@1ms "helix-bench" Enter
Wait+Screen /9 of 9 pass/
Sleep 1s Show Sleep 3.5s

# Cut one line from the skill.
Hide Type "q" Wait /^\$$/
Type@1ms "clear" Enter Sleep 500ms Type@1ms "cat skills/helix/SKILL.md" Enter Sleep 1s Show Sleep 1.5s
Type "sed -i '/superseded/d' skills/helix/SKILL.md    # is rule 3 needed?" Enter Sleep 400ms
Type "git diff --unified=1" Enter Sleep 2.5s
Type "helix-bench" Sleep 400ms Enter
Wait+Screen /9 stale/
Sleep 2.5s

# Try the edit. Most of the wait is cut.
Type "e" Sleep 1.5s
Hide Wait+Screen /✗ Worse: / Sleep 2s Show
Sleep 7s

# Run the other runtimes, out of sight. The edited version cannot ship.
Type "4" Sleep 2s
Hide Type "r" Wait+Screen /Finished: / Sleep 2s Show
Sleep 1.5s Down@400ms 2 Sleep 5s
