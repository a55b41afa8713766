a flow lends the session, and gets it back past the origin's actions:
  flows:
    main:
      - id: a
        input: {}
        outputActions:
          - {type: redirectToBot, flowId: gone, conditions: [{comparison: equals, values: [never]}]}
          - {type: redirectToBot, flowId: sub}
          - &skipped {type: trackEvent, category: skipped}
        outputConditions: [{conditions: [{comparison: equals, values: [7]}], blockId: seven}]
        defaultOutput: other
      - {id: seven, content: [{type: text, text: "Back with {{n}} in {{session.flowId}}"}], defaultOutput: a}
      - {id: other, type: endAttendance, content: [{type: text, text: Bye}]}
    sub: [{id: s, content: [{type: text, text: "Number?"}], input: {saveInputAs: n}, outputActions: [{type: returnToFlow}, *skipped]}]
  steps:
    - {say: hi}
    - {say: go, hear: ["Number?"], effects: [], session: {flowId: sub, redirectHistory: [{flowId: main, blockId: a}]}}
    - {say: 7, hear: [Back with 7 in main], effects: [], session: {flowId: main, redirectHistory: null}}
    - {say: go, hear: ["Number?"]}
    - {say: 8, hear: [Bye], session: null}

returns unwind one redirect at a time, and a redirect on entry skips the content:
  flows:
    main:
      - {id: start, defaultOutput: a}
      - {id: a, inputActions: [{type: redirectToBot, flowId: one}], content: [{type: text, text: Never}], input: {}, defaultOutput: z}
      - {id: z, content: [{type: text, text: Home}], input: {}}
    one:
      - {id: b, outputActions: [{type: redirectToBot, flowId: two, blockId: second}], defaultOutput: back}
      - {id: back, content: [{type: text, text: One}], outputActions: [{type: returnToFlow}]}
    two: [{id: first}, {id: second, input: {}, outputActions: [{type: returnToFlow}]}]
  steps:
    - {say: hi, session: {currentBlockId: second, redirectHistory: [{flowId: main, blockId: a}, {flowId: one, blockId: b}]}}
    - {say: x, hear: [One, Home]}

a parked session runs nothing until a message enters the block:
  flows:
    main: [{id: a, outputActions: [{type: redirectToBot, flowId: sub, blockId: two, executeOnEntry: false}]}]
    sub:
      settings: {sessionExpiryMs: 60000}
      globalConditions: [{conditions: [], blockId: one}]
      blocks:
        - {id: one, input: {}}
        - {id: two, inputActions: [*skipped], content: [{type: text, text: "Two: {{input}}"}], input: {saveInputAs: n}}
  steps:
    - {say: hi, effects: [], session: {flowId: sub, currentBlockId: two, currentBlock: null, ttl: 1m}}
    - {say: wake, hear: ["Two: wake"], effects: [{effect: TrackEvent}], session: {variables: {}}}

five hops succeed in each run, and the sixth freezes:
  flows:
    main:
      - id: a
        input: {}
        outputActions:
          - {type: redirectToBot, flowId: hops, blockId: 5, conditions: [{comparison: equals, values: [five]}]}
          - {type: redirectToBot, flowId: hops, blockId: 6}
    hops:
      - {id: 6, inputActions: [{type: redirectToBot, flowId: hops, blockId: 5}]}
      - {id: 5, inputActions: [{type: redirectToBot, flowId: hops, blockId: 4}]}
      - {id: 4, inputActions: [{type: redirectToBot, flowId: hops, blockId: 3}]}
      - {id: 3, inputActions: [{type: redirectToBot, flowId: hops, blockId: 2}]}
      - {id: 2, content: [{type: text, text: Last}], outputActions: [{type: redirectToBot, flowId: main}]}
  steps:
    - {say: hi}
    - {say: five, hear: [Last], session: {mode: flow, flowId: main}}
    - {say: five, hear: [Last], session: {mode: flow, flowId: main}}
    - {say: six, hear: [Last, APOLOGY], session: {flowId: hops, frozenByError: {blockId: "2", phase: outputActions}}}

returning neither counts as a hop nor gives one back:
  flows:
    main: [{id: a, outputActions: [{type: redirectToBot, flowId: sub}], defaultOutput: a}]
    sub: [{id: s, content: [{type: text, text: Sub}], outputActions: [{type: returnToFlow}]}]
  steps: [{say: hi, hear: [Sub, Sub, Sub, Sub, Sub, APOLOGY], session: {flowId: main, redirectHistory: null}}]

a flow that is not this router's freezes:
  flows: {main: [{id: a, inputActions: [{type: redirectToBot, flowId: foreign}]}]}
  steps:
    - say: hi
      hear: [APOLOGY]
      session: &stayed {flowId: main, redirectHistory: null, frozenByError: {blockId: a, phase: inputActions}}

a block that the target lacks freezes:
  flows: {main: [{id: a, inputActions: [{type: redirectToBot, flowId: sub, blockId: gone}]}], sub: [{id: s}]}
  steps: [{say: hi, hear: [APOLOGY], session: *stayed}]

returning with no history freezes:
  flows: {main: [{id: a, inputActions: [{type: returnToFlow}]}]}
  steps: [{say: hi, hear: [APOLOGY], session: *stayed}]

returning to a withdrawn flow freezes:
  flows: &lend
    main: [{id: a, type: endAttendance, inputActions: [{type: redirectToBot, flowId: sub}]}]
    sub: [{id: s, input: {}, outputActions: [{type: returnToFlow}]}]
  steps:
    - {say: hi}
    - {withdraw: main}
    - {say: x, hear: [APOLOGY], session: {flowId: sub, frozenByError: {blockId: s, phase: outputActions}}}

returning to an end block ends the session:
  flows: *lend
  steps: [{say: hi}, {say: x, session: null}]

a supervisor's redirect closes the ticket and leaves nothing to return to:
  flows:
    main: [{id: desk, type: humanAttendance}]
    sub: [{id: s, content: [{type: text, text: Sub}], input: {}}]
  steps:
    - {say: hi}
    - event: {kind: redirect, target: {flowId: sub}, executeOnEntry: false}
      effects: [{effect: CloseTicket, ticketId: id-1}]
      session: {mode: flow, flowId: sub, currentBlockId: s, redirectHistory: null}
    - {say: x, hear: [Sub]}
