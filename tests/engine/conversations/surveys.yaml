a score rates the ticket, and then the block is left:
  flows: &desk
    main:
      - {id: desk, type: humanAttendance, defaultOutput: after}
      - {id: after, content: [{type: text, text: "After {{ticket.number}} [{{input}}]"}], input: {}}
  steps:
    - {say: hi}
    - &close
      event: {kind: humanSessionEnded, ticket: {number: 7}, survey: {question: "How was it?", thanks: Thanks, timeoutMs: 60000}}
      hear: [{type: choice, text: "How was it?"}]
    - {say: 4, hear: [Thanks, "After 7 []"], effects: [{effect: RateTicket, ticketId: id-1, score: 4}]}

any other answer skips the question:
  flows: *desk
  steps: [{say: hi}, *close, {say: no thanks, hear: ["After 7 []"], effects: []}]

silence skips the question:
  flows: *desk
  steps: [{say: hi}, *close, {wait: 1m, hear: ["After 7 []"], effects: [], session: {closing: null, timer: null}}]
