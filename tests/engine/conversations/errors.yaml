a failure that does not block lets the next action run:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: executeScript, source: x, blocking: false, errorVariable: why, errorMessage: Unsaid}
          - {type: callEndpoint, endpointId: gone, blocking: false}
          - {type: executeTool, toolId: gone, blocking: false}
          - {type: setContextVariable, variable: next, value: ran}
        content: [{type: text, text: "{{why}} {{next}}"}]
  steps: [{say: hi, scripts: [{fails: boom}], hear: [boom ran], effects: []}]

without a handoff, a failure enters the exception block:
  flows:
    main:
      defaultExceptionBlockId: x
      blocks:
        - id: a
          inputActions:
            - {type: executeScript, source: x, errorHandoff: false, errorMessage: "{{contact.name}}: {{errorVariable}}"}
            - {type: httpCall, url: "https://erp.example", errorHandoff: false}
          content: [{type: text, text: Never}]
        - {id: x, content: [{type: text, text: Plan B}], input: {}, defaultOutput: a}
  steps:
    - {say: hi, scripts: [{fails: boom}], hear: ["Ana: boom", Plan B], effects: [], session: {mode: flow, redirectHistory: null}}
    - {say: hi, scripts: [{}], http: [{status: 503}], hear: [APOLOGY, Plan B], effects: []}

an exception block that keeps failing uses up the hops:
  flows: {main: [{id: a, inputActions: [{type: executeScript, source: x, errorHandoff: false, errorMessage: Oops}]}]}
  steps:
    - say: hi
      scripts: [&boom {fails: boom}, *boom, *boom, *boom, *boom, *boom]
      hear: [Oops, Oops, Oops, Oops, Oops, APOLOGY]
      session: {frozenByError: {phase: inputActions, message: boom}}

a freeze keeps what came before it, and hands over:
  flows:
    main:
      - {id: a, content: [{type: text, text: Before}], defaultOutput: b}
      - id: b
        outputActions:
          - {type: setContextVariable, variable: kept, value: "yes"}
          - {type: executeScript, id: price, source: x, errorVariable: why, errorMessage: "Sorry: {{why}} in {{session.blockId}}"}
          - {type: setContextVariable, variable: after, value: "yes"}
  steps:
    - say: hi
      scripts: [{fails: boom, line: 3}]
      hear: [Before, "Sorry: boom in b"]
      session:
        mode: human
        ttl: 24h
        variables: {kept: "yes", why: boom, after: null}
        frozenByError: {message: boom, blockId: b, phase: outputActions, occurredAt: 1799074800000}
      effects:
        - {effect: RecordError, errorId: id-1, flowId: main, blockId: b, phase: outputActions, actionId: price, line: 3}
        - {effect: OpenTicket, kind: human, errorId: id-1}
    - {say: hello, effects: [], session: {lastInput: hello, frozenByError: {blockId: b}}}

the default message follows the router's locale:
  router: {locale: pt-BR}
  flows: {main: [{id: a, inputActions: [{type: returnToFlow}]}]}
  steps: [{say: oi, hear: [Encontramos um problema técnico. Vou transferir você para um atendente.]}]

a loop sends the default message alone:
  flows:
    main:
      - {id: a, content: [{type: text, text: ping}], defaultOutput: b}
      - {id: b, inputActions: [{type: setContextVariable, variable: kept, value: "yes"}], defaultOutput: a}
  steps: [{say: hi, hear: [APOLOGY], session: {variables: {kept: "yes"}, frozenByError: {phase: navigation}}}]

an agent that does not exist freezes:
  flows: {main: [{id: ai, type: agent, agentId: gone}]}
  steps: [{say: hi, hear: [APOLOGY], session: {mode: human, agentState: null, frozenByError: {blockId: ai, phase: agent}}}]

an error keeps no secret that the API echoed:
  secrets: {key: s3/cret}
  flows: {main: [{id: a, inputActions: [{type: httpCall, url: "https://erp.example"}]}]}
  steps:
    - say: hi
      http: [{status: 401, body: 's3/cret s3%2Fcret s3\/cret'}]
      hear: [APOLOGY]
      effects: [{httpStatus: 401, httpResponse: ••• ••• •••}, {effect: OpenTicket}]

a crash of the server's own reaches a person, once:
  flows: {main: [{id: a, input: {}}]}
  steps:
    - {say: hi}
    - {event: runCrashed, hear: [APOLOGY], session: {frozenByError: {blockId: a}}}
    - {event: runCrashed, effects: []}
