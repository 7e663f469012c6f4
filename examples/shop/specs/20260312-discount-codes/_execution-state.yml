spec: 20260312-discount-codes
status: complete
started: 2026-03-12T09:14:00Z
completed: 2026-03-13T15:42:00Z
subtasks:
  - id: "01"
    name: schema
    status: complete
    errors: 1
  - id: "02"
    name: pricing
    status: complete
    errors: 0
  - id: "03"
    name: checkout
    status: complete
    errors: 2
  - id: "04"
    name: cart-page
    status: complete
    errors: 1
