id: "0"
checks:
  - id: "0.4"
    with:
      modes: [..., grill, validate, refresh, backfill, genesis]
