# Added to the vocabulary of the helix suite.

mode_files:
  grill: [modes/grill.md, actions/grill.md]
  backfill: [modes/backfill.md, actions/backfill-helix-docs.md]
  genesis: [modes/genesis.md, actions/genesis.md]

meanings:
  asks-to-proceed:
    says:
      - (shall | should | may | can) i ~ ? | (want | like) me to ~ ?
      - (ok | okay | proceed | go ahead | confirm | approve) ~ ?
      - (please | ^) (confirm | approve) | (reply | say | answer) [with] yes
    hints: ["?", "your (go-ahead | ok | approval | confirmation)", "(once | if) you (confirm | approve | agree)"]
    topic: ["?", confirm* | approv* | proceed | go-ahead | go ahead | yes | ok | okay | let me know | tell me | wait*]
    unless: ["anything (else | more) ~ ?"]
