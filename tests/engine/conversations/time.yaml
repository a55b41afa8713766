an idle session expires after 30 minutes, and each message renews it:
  flows: &two
    main: [{id: a, content: [{type: text, text: First}], input: {}, defaultOutput: b}, {id: b, input: {}, defaultOutput: b}]
  steps:
    - {say: hi, hear: [First], session: {expiryTimeout: 30m, ttl: 30m}}
    - {wait: 29m}
    - {say: x, session: {ttl: 30m}}
    - {wait: 30m1ms, session: null}
    - {say: x, hear: [First]}

the flow's expiry comes before the router's:
  router: {sessionExpiryMs: 600000}
  flows:
    main: [{id: a, input: {}, outputActions: [{type: redirectToBot, flowId: sub}]}]
    sub: {settings: {sessionExpiryMs: 5000}, blocks: [{id: s, input: {}}]}
  steps: [{say: hi, session: {expiryTimeout: 10m}}, {say: x, session: {expiryTimeout: 5s, ttl: 5s}}]

the window runs from the message's own time, and never moves back:
  flows: *two
  steps:
    - {message: {text: hi, sentAt: -3h}, hear: [First], session: {window: 21h, lastInteractionAt: 1799074800000}}
    - {message: {text: older, sentAt: -5h}, session: {window: 21h}}
    - {message: {text: from a fast clock, sentAt: 2h}, session: {window: 24h}}

with a person, the session lasts the rest of the window and at least an hour:
  flows: {main: [{id: desk, type: humanAttendance}]}
  steps:
    - {message: {text: hi, sentAt: -23h30m}, session: {expiryTimeout: 1h, ttl: 1h}}
    - {message: {text: hi, sentAt: -4h}, session: {expiryTimeout: 20h, ttl: 20h}}

silence leaves the block with a null input, and saves nothing:
  flows: &waiting
    main:
      - id: a
        input: {saveInputAs: n, timeoutMs: 3600000, validation: {rule: number, errorMessage: A number}}
        inputActions: [{type: setContextVariable, variable: n, value: before}]
        outputActions: [{type: setContextVariable, variable: left, value: "yes"}]
        outputConditions: [{conditions: [{comparison: notExists}], blockId: late}]
        defaultOutput: good
      - {id: late, content: [{type: text, text: "Late {{n}} {{left}} {{session.lastInput}}"}], input: {}}
      - {id: good, content: [{type: text, text: Good}], input: {timeoutMs: 7200000}}
  steps:
    - {say: hi, session: {expiryTimeout: 30m, timer: 1h}}
    - {wait: 59m, session: {currentBlockId: a}}
    - {wait: 1m, hear: [Late before yes hi], session: {timer: null, ttl: 30m, window: 23h}}

a timer overtaken by a message does nothing:
  flows: *waiting
  steps:
    - {say: hi}
    - {wait: 10m}
    - {say: what, hear: [A number], session: {timer: 1h}}
    - {event: {kind: timerDue, at: 1h}, session: {currentBlockId: a}}
    - {say: 5, hear: [Good]}
    - {event: {kind: timerDue, at: 1h10m}, session: {currentBlockId: good}}

timers keep a silent contact's session for a day at most:
  flows: {main: [{id: a, content: [{type: text, text: "There?"}], input: {timeoutMs: 36000000}}]}
  steps:
    - {say: hi, hear: ["There?"]}
    - {wait: 20h, hear: ["There?", "There?"], session: {timer: null, ttl: 4h}}
    - {wait: 4h1ms, session: null}

a timer of two days fires in a flow whose sessions last a week:
  flows:
    main:
      settings: {sessionExpiryMs: 604800000}
      blocks: [{id: a, content: [{type: text, text: "There?"}], input: {timeoutMs: 172800000}}]
  steps:
    - {say: hi, hear: ["There?"]}
    - {wait: 7d1ms, hear: ["There?", "There?", "There?"], session: null}

a survey times out after a ticket that took the whole window:
  flows:
    main:
      - {id: desk, type: humanAttendance, defaultOutput: rate}
      - {id: rate, input: {timeoutMs: 600000}, defaultOutput: bye}
      - {id: bye, type: endAttendance, content: [{type: text, text: Bye}]}
  steps: [{say: hi}, {wait: 23h55m}, {event: humanSessionEnded}, {wait: 10m, hear: [Bye]}]

an agent's stay expires by its input timeout:
  agents: [{id: helper}]
  flows: {main: [{id: ai, type: agent, agentId: helper, inputTimeout: 120000}]}
  steps: [{say: hi, hear: [TYPING], session: {mode: agent, expiryTimeout: 2m}}]
