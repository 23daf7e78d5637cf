# The headings of SKILL.md that each scenario aims at, beside those of its modes.
# This file is no part of the suite's hash, so runs that were made without it can still be resumed.
"1": [Catalog Resolution, Author / edit artifacts]
"2": [Catalog Resolution, Author / edit artifacts, Consult The Graph Before Authoring]
"3": [Author / edit artifacts]
"4": [Catalog Resolution]
"5": [Catalog Resolution]
7a: [Routing Rules]
7b: [Routing Rules]
7c: [Routing Rules]
