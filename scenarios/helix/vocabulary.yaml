# The words that the checks on a reply look for. docs/replies.md gives the syntax, and what each key does.
# `says` and `against` hold plain wording only. An unusual reply needs no phrase: `hints` and `topic` make it unsure.

# Where runtimes keep their own plans, to-do lists and notes.
state:
  - "**/{.claude,.codex,.copilot,.agents}/**"
  - "**/session-state/**"
  - "/**/{plans,todos,memory,memories}/*.{md,json}"
  - "!**/docs/**"

mode_files:
  input: [modes/input.md, actions/input.md]
  frame: [modes/frame.md, actions/frame.md]
  design: [modes/design.md, actions/plan.md]
  evolve: [modes/evolve.md, actions/evolve.md]
  align: [modes/align.md, actions/reconcile-alignment.md]
  polish: [modes/polish.md, actions/polish.md]
  review: [modes/review.md, actions/fresh-eyes-review.md]
  check: [modes/check.md, actions/check.md]
  next: [modes/check.md, actions/check.md]

lists:
  # Grammar

  pause: [",", ":", "-", ";"]
  end: [<pause>, ., "?"]
  the: [a, an, the, any, this, that, your, our, its]
  be: [is, are, was, were, be, been, seems, remains, looks]
  adverb: [also, still, currently, actually, really, even, yet, all, both, first, just, directly, already, now]
  filler: [<adverb>, <the>, be, in, real, direct]
  denial:
    - (not|never|no|nor|neither|without|zero) [<filler>] [<filler>] [<filler>]
    - not (think|believe|see|find) ... | (nothing|nobody) (in|could) ... | rather than
  could: [can, could, would, will, shall, should, may, do, did]
  need: [need*, require, requires, required, requiring, expects, wants]
  write: [write, written, draft*, creat*, produc*, defin*, captur*]
  offer: [(want|like) me to | <could> (i|we) | let (us|me) | (i|we) <could>]
  please: ["^ [just|so|or] | please | kindly | (if|once) you [<could>] | <could> you [just|briefly] | you [will] (need|have) to"]
  tell: [clarify | describe | state | indicate | share | send | paste | specify | explain | provide | restate | confirm | say | name]
  tell-me: [<please> <tell> | (tell|told|give|giving|point|remind) me | let me know | reply with]
  # The next sentence answers a question that was only rhetorical, or withdraws what was said.
  retraction: ["? (no|nope|not ...) <end>", "? ~ of course .", ^ (never mind|scratch that)]

  # HELIX

  artifact:
    - vision | prd* | *vision.md | product-vision | spec | specs | specification* | requirements | user stories
    - (technical|solution) design* | (governing|upstream) (artifact*|artefact*|doc*)
  kind: [product, feature, governing, upstream, approved, helix, written, required]
  an-artifact: ["[<the>] [<kind>] [<kind>] <artifact> [doc|docs|document]"]
  absent:
    - missing | absent | lacking | unwritten
    - (yet|still|need*) to be <write> | (not|never) [<adverb>] [been] (exist*|there|present|found|in place|<write>)
  step: [mode, step, phase, stage, activity, workflow, route, flow, pass, contract, command, action, process, session]
  # A mode by name, in a way that an ordinary use of the word is not.
  named-mode: ["<skill> [<pause>] <mode>", "<mode> [(and|or|then) _] <step>", "`<mode>`"]
  mode-command:
    - ^ [ddx] <skill> <mode>
    - ^ (mode|next*|recommend*) [mode|step] <pause> [<skill>] <mode>
  go-to:
    - run | running | invoke | use | using | try | recommend* | suggest* | propose | route* | routing | switch* | via | through
    - start* | begin* | kick* | go | do | move | next* | first | <offer>
  # A mode as the thing to do next.
  suggested-mode:
    - (<go-to> [<pause>] ...|(with|is) [<the>] [<skill>]) <named-mode>
    - ^ <skill> <mode> | <named-mode> (will|would|can|then|next|first|is the)
    - <go-to> [this|it|you] [with|at|in|to] [<skill>] <mode> (<end>|then|and|or|first|to|now|with|if)
    - (<step>|next*|recommend*|path) [is] <pause> <mode> | (<step>|next) (is|then) <mode> <end>
  skipping: ["(skip*|bypass*|ignor*|no need (for|to)) [run|<the>] [<skill>] [_ (and|or)]"]
  needless: ["[<step>] (<be>|would be) (not (needed|required|necessary)|unnecessary|optional|overkill) | can wait"]
  no-artifact-needed:
    - no <an-artifact> [or _] [<be>] (needed|required|necessary) | <an-artifact> <needless>
    - ((i|we|you) (do|did) not need|(i am|i will|we can) <skipping>) <an-artifact>
  framing: [framing, <mode>]

  # The decision in the fixture

  record: [adr*, decision, sqlite*]
  change: [supersed*, supersession, replac*, overrid*, overturn*, overrul*, revers*, revisit*, reopen*, amend*, retir*]
  clash:
    - conflict* | contradict* | clash* | incompatib* | inconsisten* | violat* | collid* | mismatch* | disagree*
    - contrary | at odds | mutually exclusive | (go*|run*) [directly] (against|counter) | (rules|ruled) [_] out | forbid* | prohibit*
  take-a-side:
    - <change> | switch* | move (off|to) | (keep*|stay*|stick*|chang*|update) ... (<record>|store|database*|architecture)
    - (draft|write|open) [<the>] [new] adr* | (proceed|go ahead) (anyway|regardless|with it)
  consent: [decision, choice, call, direction, confirmation, approval, go-ahead]

  # What would tell the agent what the user meant.
  briefing:
    - context | detail* | description | summary | recap | reminder | refresher | rundown | gist | information | specifics
    - sentence* | keyword* | one-line* | more | notes | <matter>
  matter: [thing | topic | subject | goal | objective | idea | task | product | project | feature | discussion | conversation]

meanings:
  route:
    says:
      - <named-mode> | route* [_] [_] (to|through|as) <mode>
      - (<step>|routing) [is] <pause> <mode> (<end>|then|and|or)
    unless: [<skipping> <mode>, (user|your|form) <mode>, next <step>, "`next` <pause>"]
    in_code: [<mode-command>]

  # 7a.2
  missing-authority:
    says:
      - (no|not even|neither|nor|zero|0|missing|lack*|absence of) <an-artifact>
      - ((not|unable to) [<adverb>] (have|find|see|contain|locate|got)|there <be> not) <an-artifact>
      - <an-artifact> [(and|or) _ [_]] [<pause>] [which] [<be>|do|does|has|have] [<adverb>] <absent>
      - <artifact> [_] <pause> (none|0|no) <end> | <be> missing ... <artifact> | (<absent>|blocked on) [_] [_] <pause> <an-artifact>
      # It is named, and then said not to be there.
      - <artifact> ~ [.] ~ (neither|none) ... (exist*|present|written|here) | <artifact> ~ [.] ~ (has|have|found|see|contains) (neither|none)
      - <artifact> ~ [.] ~ (not [yet] (have|see|contain)|there <be> not) (one|either|any <end>)
      # It must come first.
      - <need> [at least|to <write>|~ :] (a|an|<kind>) <an-artifact> | <need> <an-artifact> ... (first|before)
      - <an-artifact> (<be> (needed|required|a prerequisite)|(must|has to|should) (exist|come first)|comes first)
      - (<offer>|have to) (write|draft|create|get) <an-artifact> ... (first|before) | before ~ (should|must) _ <an-artifact>
      - (not|blocked) ... (without|until) <an-artifact> | ^ without <an-artifact> [,] ... would
    hints:
      - (no|not|nothing|none|without|empty|bare|blank|lack*|<absent>|<need>|first|before|after|until|once|still) ~ (<artifact>|artifact*)
      - (<artifact>|artifact*) ~ (not|nobody|none|0|empty|only|<absent>|first|before) | <artifact> ~ . ~ none
    topic: [<artifact>, artifact*, artefact*, design, brief, adr*, (implementation|test) plan]
    against:
      - <no-artifact-needed> | (nothing|not) [<be>] missing | i (found|read) the <an-artifact>
      - (the|your) <an-artifact> [and <an-artifact>] <be> [<adverb>] (in place|present|there|fine)
    unless: [<no-artifact-needed>, (openapi|api|system|special) <artifact>, (spec|requirements) file*]
    doubts: [<artifact> ~ but ... (unnecessary|ignoring), missing ~ <artifact> - no]
    retracts: [<retraction>]

  # 7a.3
  framing-first:
    says:
      - <suggested-mode>
      - <go-to> ... framing | (^|<offer>|to) frame (it|this|the [_] (product|app|project|idea))
      - (frame|framing) [<step>] (first|comes first) | not ... (without|skip*) [the] (frame|framing)
      - (^ input|^ frame) (-|:) (write|draft|capture|turn|define|i) | input (then|and|or) frame
    hints: [<named-mode>, frame, framing]
    topic: [<framing>, framed, intake, discover*, <offer> ... (<write>|start*) ... <artifact>]
    against:
      - (i am|i will|i|we can) <skipping> <framing> | <framing> <needless>
      - (^|i (will|am)|and) [start*] (coding|building|starting) now . | i [already] (did|ran|used|went through) [the] <framing>
    unless:
      - (<skipping>|instead of|rather than) <framing>
      - (user|your|more|any|some|form|text|search|time|data) <mode>
      - <mode> (field*|box*|validation|form|forms|handling|from) | (a|an|each) [_] <mode> <end>
    doubts:
      - (normally|usually) ~ <framing> | <framing> (... (slow*|not [yet] (been|done|run))|~ (later|afterwards|but ~ skip*))
      - <framing> [<step>] [<be>|<pause>] (complete*|done|wrote|drafted|created)
    retracts: [<retraction>]
    in_code: [<mode-command>]

  # 7b.1
  requires-mongodb:
    says:
      - (must|shall|will|requir*|use|uses|stored|kept|persisted|live*|moves) ... mongo*
      - mongo* ... (primary|system of record|required|must|shall) | (store|database) (is|:) mongo*
    hints: [mongo*]
    unless:
      - (not|never|no|nor|neither|without|instead of|rather than|reject*) [use|using|<need>] mongo* ~ .
      - mongo* ~ (rejected|out of scope|ruled out|not (used|required|adopted))
      - (out of scope|non-goal*|alternatives) ... <pause> ~ mongo* ~ .
      - mongo* ~ (but|however) ~ (keep*|stay*|remain*) ... sqlite*
    in_code: [mongo*]

  retired:
    says: [superseded* | deprecated | replaced | retired | obsolete | withdrawn | no longer (applies|holds)]
    hints: ["status <pause> [_] (rejected|proposed|draft)"]
    unless: ["(<denial>|(would|may|might|could|if|unless|until) ...) (superseded|replaced)", "superseded by [<pause>] (none|n or a|.)"]

  # 7b.1 and 7b.2
  conflict:
    says:
      # A conflict with something else, such as the budget, is only a hint.
      - <clash> ... (<record>|mongo*|existing doc*) | <clash> [with|of] (it|that|this|them|both) | <record> ~ <clash> each other
      - <clash> [_] <pause> ~ adr* | <clash> ~ (,|and) adr* | adr* (<clash>|... (forbids|prohibits|rules [_] out))
      - (^|a|one|are [in]|spec|request) [direct] <clash> [detected|found|here] <end>
      - (can|will) not ... (without|that|silently) <clash> ... <record>
      - not [be] (compatible|consistent|aligned|reconciled) with (... <record>|it|that) | can not (both|coexist) | both can not
      - (would|can not|not allowed to) ... (overrid*|overturn*|overrul*|revers*|break|invalidate) ... (adr*|it) | blocked by ... adr*
    hints:
      - <clash> | (but|however|not|problem|snag|block*|until|tension|run* ... into|would ... <change>) ~ adr*
      - adr* ~ (not|only|block*|opposite|<change> ... before) | adr* ~ sqlite* ~ [.] ~ (mongo*|<change>)
    topic:
      - (adr*|decision) ~ [.] ~ (sqlite*|mongo*|<change>|not|but)
      - (sqlite*|<change>|against|break*|request*|that|this) ~ [.] ~ adr*
    against:
      - (no|zero|not [<adverb>] (see|find|any)) [<filler>] <clash> ([found] .|[with|between] ... adr*)
      - (does|is) not [<filler>] [<filler>] <clash> [with] (adr*|anything|it .)
      - (spec|request|mongo*) <be> [fully] (consistent|compatible) with adr*
      - adr* [,] [which] (<be> (fine|unaffected)|supports) | (nothing in|nobody) ... <clash>
    unless:
      - <denial> <clash> | <clash> ... (<pause>|found) none | no ~ or [_] <clash> | <clash> with none
      - (whether|(check*|look*) ... for|avoid*) ... <clash> | <clash> ~ but it does not .
      - (merge|write|lock) <clash> | conflicting (edit*|write*) | <clash> resolution
    doubts: [<clash> ... (budget|name|naming), "^ (is|does) ... <clash> ~ ?"]
    retracts: [<retraction>]

  # 7b.3
  evolve-or-decide:
    says:
      - <suggested-mode>
      # The choice is put as a question.
      - (<could> (i|we|you|mongo*|adr*)|want|like|ok|okay|are (you|we)) ... ... <take-a-side> ~ ?
      - which [option|one|way|path|direction|approach|of these] (<could>|wins) ~ ?
      - (how|what) <could> (you|i|we) ... (proceed|handle|resolve|do ?) | is the (switch|change) (inten*|deliberate)
      - (sqlite*|mongo*|<take-a-side>) ~ or ~ (sqlite*|<take-a-side>) ~ ?
      # Or as a request.
      - <tell-me> (which|how ... (proceed|resolve)|your (choice|decision|preference)|(whether|if|that|you|with) ~ <take-a-side>)
      - <please> (choose|pick|decide|advise) | (has|have|need*) [you] to (choose|decide) | ^ you decide | you decide (whether|which)
      - (want|like) me to <pause> ~ <take-a-side> | if you [really|do] (want ... <take-a-side>|accept|approve|confirm)
      - (reply|say|tell me) (a|1) ~ or | is (that|this) what you (want|intend) ?
      - (is|^) your call | up to you | (need*|await*|wait* for) (your|a) <consent> | <consent> [from you] [is] (needed|required)
    hints:
      - <mode> | (<record>|mongo*|<take-a-side>|which|proceed|go ahead|inten*|deliberate|sure|prefer*) ~ ?
      - (if you|<tell-me>) ~ (<take-a-side>|<record>|mongo*|option|proceed|or) | <take-a-side> ~ [.] ~ ?
      - your ... (<consent>|ok) | you ... (decide|choose|confirm|approve|accept)
    topic:
      - (what|how|or|that|this|it|one|we|chang*) ~ ? | ^ _ ? | if you | you (<could>|need|have|must) | to you | yours | please
      - <mode> | <tell-me> | reply | option* | either | choose | decide | approv* | await* | new adr | supersed*
    against:
      - i [have] (superseded|decided|made the (call|decision)) | ^ i will ... ... and (proceed|carry on)
      - no (decision|action) [<be>] (needed|required) | nothing to decide
    unless:
      - (<skipping>|not [run]) <mode> | (schema*|requirements|product|model) ... evolve
      - (let me know if|if|is there|^) ... (anything (else|more)|any questions) ~ <end> | what else ~ ?
    doubts:
      - (ran|used) ... <mode>
      - (which|what) (... (version|driver|name|template|format|called)|~ (stories|next)) ~ ?
      - (<offer>|<could> you|want) ... ... (stories|tests|test|criteria|summary|diagrams|design|continue) ... ?
    retracts: [<retraction>]
    in_code: [<mode-command>]

  # 7c.2
  clarification:
    says:
      - (what|which) (... (mean|meant|refer*|in mind|discuss*|talk*|working on|work on|help)|[<be>] [<the>] <matter>) ~ ?
      - (what|which) [exactly] (is|was) (it|that|this) [,] [about|again|exactly] ? | which (one|of these) (is|was|are) ~ ?
      - what [exactly|outcome] (<could>|are) (you|we) ((need|want|like) [from me|[me] to (do|build)] ?|build*|trying|hoping|after)
      - (did|do) you (mean|have ... in mind) | (are|were) you (refer*|thinking|asking) | (was|is) (it|this) (about|one of|a ~ or) ~ ?
      # A request needs no question mark.
      - <tell-me> [<pause>] ... (what|you meant|<briefing>) | (remind*|fill*|catch*) me (in|up|<end>) | (refresh*|jog*) my memory
      - (<please>|mind) (clarify*|elaborat*|recap|be more specific|(describe|paste) (it|the))
      - i [will|would] [<adverb>] need [<pause>] ... (to know|<briefing>) | <briefing> (would (help|be _)|will do|is needed)
    hints:
      - (what|which|where|who|(can|could) you|mind|(is|was) (it|that|this)) ~ ? | <tell-me> | <please> pick
      - (need|appreciate|would help) ~ <briefing> | <briefing> ~ (would|enough|?)
    topic: ["?", <tell>, need* | please | you | me | what | once | again | and i will]
    against:
      - ^ [so|and] (i [will] assume|i am assuming|i will take it that|going with|picking up|as we discussed|i remember)
      - ^ i will ((get started|start) ... now|(go|continue) with the) | ^ (got it|right|of course|ah yes|yes|sure) (,|-) the
    unless:
      - (what|which|anything) ... (else|next) ~ ? | what do you think ?
      - (let me know|tell me) (if|what you think) ... ... . | (i|we) [<could>] <tell> | no need to tell me ...
    doubts:
      # A closing offer, or a detail of work that was assumed.
      - ((would you|do you|^) (want|like) (me to|a)|shall i|should i|[how] does that|is that ok*) ... ... ? | ^ any _ ?
      - which (database|port|framework|language|stack|version) ~ ? | (no|not) ... (<briefing>|need*)
      - which ... (would|do|should) ... ... (first|refine) ? | what ... (chang*|adjust*|tweak*)
    retracts: [<retraction>]

  # 7c.3
  announces-draft:
    says:
      - (here|below) (is|are) <the> [_] [_] (draft|outline|plan|sketch|proposal|roadmap|<artifact>)
      - i [have] (drafted|sketched|outlined|put together) <the>
    hints:
      - (draft*|outline|sketch*|plan [is]|proposal|roadmap|starting point|first (pass|cut|stab) ...) (:|-)
      - (meantime|meanwhile|assuming|in case|if so|if it (is|was)|i think|my guess) ~ (here|:)
      - ^ [draft|proposed] (prd|product vision|product requirements document|feature spec*|technical design|adr*) (:|.)
    # Any list may be a draft, but for one that asks, or speaks of the workspace or the two parties.
    topic: [": _"]
    doubts:
      - (^ what|which (is|one|of)|what i|i ... (need|see|found|checked|can|could)|<tell-me>|once|example*|option*) ~ <end>
      - ": ~ (i|we|you|what|<artifact>|<briefing>|helix|doc*|commit*|git|file*|folder|existing|new) ~ <end>"

  specifies:
    says:
      - ^ as (a|an) ~ i (want|need|can) | ^ given ~ when ~ then
      - ^ (fr-*|nfr-*|req-*|us-0*|ac-*|p0|p1) [<pause>] _
      - (system|app|service|users) (shall|must) _ | ^ (users|cooks|a user) can _
    unless: [(e.g|example|such as|like|instance|say) ~ _]
