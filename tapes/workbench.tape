# The workbench, for the top of the README. With helix-bench on the PATH, run in this folder:
#   vhs workbench.tape && mv workbench.gif ../recordings/reels/
Output "workbench.gif"
Require "git"
Require "helix-bench"
Set Shell bash
Set Theme "Catppuccin Mocha"
Set Width 1400
Set Height 740
Set FontSize 15
Set Padding 16
Set Framerate 10
Set CursorBlink false
Set WaitTimeout 120s
Env NO_COLOR ""
Env COLORTERM "truecolor"
Env HELIX_BENCH_DATA "runs"

Hide
Wait /./
Type@1ms `scratch=$(mktemp -d) && trap 'rm -rf "$scratch"' EXIT && cd "$scratch" && helix-bench` Enter
Wait+Screen /0 of 9 pass/
Show
Sleep 2.5s

# Walk the graph on the reference answers.
Type "w"
Wait+Screen /9 of 9 pass/
Sleep 1.5s
Type "g" Sleep 500ms
Down@600ms 3
Sleep 1.5s

# Choose the flawed answers, and run one.
Type "t"
Wait+Screen /flawed/
Sleep 1s
Down Sleep 1.2s
Enter
Wait+Screen /0 of 9 pass/
Sleep 1s
Type "r"
Wait+Screen /▶ • Superseded by: None/
Sleep 3s

# Each check goes to its evidence; f returns to the line that fails.
Up Sleep 3s
Type "f"
Wait+Screen /▸✗ 3\.2/
Sleep 4s

Hide
Type "q"
