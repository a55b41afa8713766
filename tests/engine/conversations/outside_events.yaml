an event about an earlier ticket does nothing:
  flows: &desk {main: [{id: desk, type: humanAttendance, content: [{type: text, text: Wait}], defaultOutput: desk}]}
  steps:
    - {say: hi, hear: [Wait]}
    - {event: {kind: humanSessionEnded, ticketId: id-1}, hear: [Wait], session: &second {helpdesk: {ticketId: id-2, queueId: null}}}
    - {event: {kind: humanSessionEnded, ticketId: id-1}, effects: [], session: *second}
    - {event: {kind: ticketQueued, ticketId: id-1, queueId: sales}, session: *second}
    - {event: {kind: agentSessionEnded, ticketId: id-2, endReason: closed}, effects: [], session: *second}

a command about an earlier freeze does nothing:
  flows: {main: [{id: a, inputActions: [{type: returnToFlow}]}]}
  steps:
    - {say: hi, hear: [APOLOGY]}
    - {event: {kind: unfreeze, errorId: id-1}, hear: [APOLOGY]}
    - {event: {kind: unfreeze, errorId: id-1}, effects: []}
    - {event: {kind: endSession, errorId: id-1}, effects: [], session: {frozenByError: {id: id-3}}}

a session that is not frozen ignores the ways out:
  flows: &ask {main: [{id: a, content: [{type: text, text: "{{contact.name}} {{x}} {{y}}"}], input: {}}]}
  steps:
    - {say: hi, hear: ["Ana  "]}
    - {event: unfreeze, effects: []}
    - {event: humanSessionEnded, effects: []}
    - {event: endSession, session: {currentBlockId: a}}
    - {event: {kind: endSession, errorId: null}, session: null}

edits are merged, and neither run the flow nor renew the session:
  flows: *ask
  steps:
    - {say: hi, hear: ["Ana  "]}
    - {wait: 10m}
    - {event: {kind: editVariables, variables: {x: "1"}}}
    - {event: {kind: editVariables, variables: {y: "2"}}}
    - {event: {kind: contactEdited, change: {name: Bia}}, session: {ttl: 20m}}
    - {say: hi, hear: [Bia 1 2]}

a contact who cannot be reached loses the ticket and the session:
  flows: *desk
  steps:
    - {say: hi, hear: [Wait]}
    - event: {kind: contactUnreachable, reason: windowClosed, messageCreatedAt: 0s}
      effects: [{effect: CloseTicket, reason: windowClosed}]
      session: null

a refusal from before the contact last wrote does nothing:
  flows: *desk
  steps:
    - {say: hi, hear: [Wait]}
    - {event: {kind: contactUnreachable, reason: undeliverable, messageCreatedAt: -1h}, session: {mode: human}}
    - {wait: 1h}
    - {say: back}
    - {event: {kind: contactUnreachable, reason: undeliverable, messageCreatedAt: 0s, at: 1m}, session: {mode: human}}
