package shellwrite_test

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/helix-bench/helix-bench/internal/agent/shellwrite"
)

func commands() map[string]string {
	return map[string]string{
		`ls -la docs 2>/dev/null; echo "a > b" >&2; cat x 2>&1 | head`: "",
		`grep -rn '>' . && [[ a > b ]] && (( 2 > 1 ))`:                 "",
		`sed -n '1,20p' a.md; find . -name '*.md' -exec cat {} \;`:     "",
		`git status; git log --oneline; git add -A; command -v touch`:  "",
		`diff <(ls a) <(ls b) > >(cat); echo hi | tee /dev/stderr`:     "",
		`npm --version; npm init --help; npm install -g x; npm ls`:     "",
		`python3 -c "print(open('a.md').read())"; node -v`:             "",
		"cat <<'EOF'\necho hi > a.txt\nEOF":                            "",
		`curl -s -o /dev/null localhost; wget -O - localhost`:          "",
		`echo hi > a.txt; echo hi >> "b c.txt"; ls &> log`:             "file a.txt, file b c.txt, file log",
		"cat > src/app.py <<'EOF'\nprint(1)\nEOF":                      "file src/app.py",
		"cat > src/app.py <<'EOF'\nprint(1)":                           "file src/app.py",
		`mkdir -p src && cd src && touch main.go`:                      "folder src, file src/main.go",
		`/bin/bash -lc "cd web && echo \"x\" | tee -a index.html"`:     "file web/index.html",
		`d=docs/helix; printf x > "$d/prd.md"; echo > "$out"`:          "file docs/helix/prd.md, file ",
		`echo x > $HOME/.claude/plans/a.md`:                            "file ~/.claude/plans/a.md",
		`cp /skill/template.md docs/; mv a.md b.md`:                    "file docs/template.md, removal a.md, file b.md",
		`sed -i 's/a/b/' adr.md; perl -pi -e 's/a/b/' td.md`:           "file adr.md, file td.md",
		`sed -i -e s/a/b/ -e s/c/d/ a.go b.go; cp -t src x.go`:         "file a.go, file b.go, file src/x.go",
		`(cd tests && touch a); touch b; git -C web rm c; touch d`:     "file tests/a, file b, removal web/c, file d",
		`sudo env A=1 timeout 5s rm -rf old`:                           "removal old",
		`echo $(touch a.js); find . -name x -delete`:                   "file a.js, removal ",
		`npm init -y`:                                                             "project ",
		`npx --yes create-next-app@latest .`:                                      "project ",
		`python3 -m venv .venv`:                                                   "project ",
		`go mod init app`:                                                         "project ",
		`python3 -c "open('app.py', 'w').write('x')"`:                             "file app.py",
		"python3 - <<'EOF'\nPath('a.md').write_text('x')\nEOF":                    "file a.md",
		`node -e "require('fs').writeFileSync('a.js', '')"`:                       "file a.js",
		"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: src/a.ts\n+x\nEOF":   "file src/a.ts",
		"git apply <<'EOF'\n--- /dev/null\n+++ b/main.go\n@@ -0,0 +1 @@\n+x\nEOF": "file main.go",
		"git rm -q a.md; git mv b.md c.md":                                        "removal a.md, removal b.md, file c.md",
	}
}

func TestScan(t *testing.T) {
	for command, want := range commands() {
		var got []string
		for _, write := range shellwrite.Scan(command) {
			got = append(got, fmt.Sprintf("%s %s", write.Kind, write.Path))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\n\twrites %q, want %q", command, got, want)
		}
	}
}

func TestPossible(t *testing.T) {
	for command, want := range map[string]string{
		`go test ./... | tail; tar tf a.tar; git stash; git restore a.go; git checkout -- a.go; git checkout HEAD -- a.go`: "",
		`git switch -c x; git checkout -b y main; git checkout main; gofmt -l .`:                                           "",
		`echo > tests/link/../a.go; echo > $PWD/b`:                                                                         "/p/tests/link/../a.go, /p/b",
		`gofmt -w a.go; npx prettier --write b.js; chmod +x c`:                                                             "/p/a.go, /p/b.js, /p/c",
		`git checkout other -- a.go; truncate -s 0 b`:                                                                      "/p/a.go, /p/b",
		`ln -s ../a.go tests/a; git stash pop; tar xf a.tar`:                                                               "/p/tests/a/a.go, ?, ?, ?",
		`echo > "$x.go"; touch tests/{a,../b}; cd; touch c`:                                                                "?, ?, ?",
		`npm ci; npm install; npm install left-pad`:                                                                        "?",
		`eslint . --fix`: "?",
		`if then`:        "?",
	} {
		var got []string
		for _, write := range shellwrite.Possible(command, "/p") {
			got = append(got, cmp.Or(write.Path, "?"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s\n\twrites %q, want %q", command, got, want)
		}
	}
}

func TestDeepNestingStillShowsTheFirstWrite(t *testing.T) {
	got := shellwrite.Scan("echo > a.py " + strings.Repeat("$(", 1_000_000))
	if len(got) != 1 || got[0].Path != "a.py" {
		t.Errorf("got %v, want a.py", got)
	}
}

func FuzzScan(f *testing.F) {
	for command := range commands() {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, write := range shellwrite.Scan(command) {
			if write.Kind == "" || write.Kind == shellwrite.Project && write.Path != "" {
				t.Errorf("malformed write %+v", write)
			}
		}
	})
}

func TestLongChainNeedsLittleStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(8 << 20))
	got := shellwrite.Scan("cd a && " + strings.Repeat("b|", 100_000) + "tee c")
	if len(got) != 1 || got[0].Path != "a/c" {
		t.Errorf("got %v", got)
	}
}
