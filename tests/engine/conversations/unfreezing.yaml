closing the ticket enters the exception block of the latest version:
  flows: &broken
    main:
      defaultExceptionBlockId: x
      blocks:
        - id: a
          content: [{type: text, text: "Order?"}]
          input: {saveInputAs: n}
          outputActions:
            - &before {type: trackEvent, category: before}
            - &call {type: httpCall, url: "https://old.example/{{input}}"}
            - &after {type: trackEvent, category: after}
          defaultOutput: b
        - &b {id: b, content: [{type: text, text: "Done [{{input}}] {{n}}"}], input: {}}
        - {id: x, content: [{type: text, text: Old recovery}], input: {}}
    other: [{id: o, content: [{type: text, text: "Other {{n}}"}], input: {}}]
  steps:
    - &ask {say: hi, hear: ["Order?"]}
    - &fail {say: 42, http: [{status: 500}], hear: [APOLOGY]}
    - publish: {main: [{id: new, content: [{type: text, text: New recovery}], input: {}}]}
    - event: humanSessionEnded
      hear: [New recovery]
      effects: &released [{effect: ResolveError, errorId: id-1}, {effect: CloseTicket, ticketId: id-2}]
      session: &thawed {mode: flow, frozenByError: null, helpdesk: null, expiryTimeout: 30m}

closing the ticket can jump instead:
  flows: *broken
  steps:
    - *ask
    - *fail
    - {event: {kind: humanSessionEnded, jumpTarget: {flowId: other}}, hear: [Other 42], effects: *released}

closing the ticket of a withdrawn flow starts the initial one:
  flows:
    main: [{id: a, content: [{type: text, text: Main}], input: {}, outputActions: [{type: redirectToBot, flowId: sub}]}]
    sub: [{id: s, inputActions: [{type: executeScript, source: x}]}]
  steps:
    - {say: hi, hear: [Main]}
    - {say: x, scripts: [{fails: boom}], hear: [APOLOGY]}
    - {withdraw: sub}
    - {event: humanSessionEnded, hear: [Main], session: *thawed}

resuming at a block enters it with the given variables:
  flows: *broken
  steps:
    - *ask
    - *fail
    - event: {kind: unfreeze, target: {flowId: other, blockId: o}, variables: {n: "43"}}
      hear: [Other 43]
      effects: *released
      session: *thawed

resuming retries the failed action with the input that was given:
  flows: *broken
  steps:
    - *ask
    - *fail
    - {say: "anyone?"}
    - event: unfreeze
      http: [{}]
      requests: [{url: "https://old.example/42"}]
      hear: ["Done [42] 42"]
      effects: &retried [{effect: ResolveError}, {effect: CloseTicket}, {category: after}]
      session: *thawed

a retry that fails again is a new error, and can be retried:
  flows: *broken
  steps:
    - *ask
    - *fail
    - event: unfreeze
      http: [{status: 500}]
      hear: [APOLOGY]
      effects: [{errorId: id-1}, {effect: CloseTicket}, {effect: RecordError, errorId: id-3}, {effect: OpenTicket}]
    - {event: unfreeze, http: [{}], hear: ["Done [42] 42"]}

a retry runs the action as it was fixed:
  flows: *broken
  steps:
    - *ask
    - *fail
    - publish:
        main:
          - id: a
            input: {}
            outputActions: [*after, *before, {type: httpCall, url: "https://new.example/{{input}}"}, *after]
            defaultOutput: b
          - *b
    - {event: unfreeze, http: [{}], requests: [{url: "https://new.example/42"}], hear: ["Done [42] 42"], effects: *retried}

a retry finds the action where it was moved:
  flows: *broken
  steps:
    - *ask
    - *fail
    - publish: {main: [{id: a, input: {}, outputActions: [*call, *after], defaultOutput: b}, *b]}
    - {event: unfreeze, http: [{}], hear: ["Done [42] 42"], effects: *retried}

a retry goes on past an action that was removed:
  flows: *broken
  steps:
    - *ask
    - *fail
    - publish: {main: [{id: a, input: {}, outputActions: [*before, *after], defaultOutput: b}, *b]}
    - {event: unfreeze, hear: ["Done [42] 42"], effects: *retried}

a retry among the input actions goes on to the content:
  flows:
    main: [{id: a, inputActions: [*before, *call], content: [{type: text, text: "Got {{input}}"}], input: {}}]
  steps:
    - *fail
    - {event: unfreeze, http: [{}], hear: [Got 42], effects: *released, session: {currentBlock: {id: a}}}

after a loop, a retry enters the block again:
  flows: {main: [{id: a, defaultOutput: a}]}
  steps:
    - {say: hi, hear: [APOLOGY]}
    - publish: {main: [{id: a, inputActions: [*before], content: [{type: text, text: "Got {{input}}"}], input: {}}]}
    - {event: unfreeze, hear: [Got hi], effects: [{effect: ResolveError}, {effect: CloseTicket}, {category: before}]}

after a missing agent, a retry enters the block again:
  agents: [{id: helper}]
  flows: {main: [{id: ai, type: agent, agentId: gone}]}
  steps:
    - {say: hi, hear: [APOLOGY]}
    - publish: {main: [{id: ai, type: agent, agentId: helper, content: [{type: text, text: Calling}]}]}
    - {event: unfreeze, hear: [Calling, TYPING], session: {mode: agent, frozenByError: null}}

deleting lets the next message start afresh:
  flows: *broken
  steps:
    - *ask
    - *fail
    - {event: endSession, effects: *released, session: null}
    - {say: hi, hear: ["Order?"], session: {variables: {}}}

a supervisor's redirect is a way out too:
  flows: *broken
  steps:
    - *ask
    - *fail
    - {event: {kind: redirect, target: {flowId: other}}, hear: [Other 42], effects: *released, session: *thawed}
