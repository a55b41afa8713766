a block acts, speaks, waits, acts again and leaves:
  flows:
    main:
      - id: ask
        inputActions: [{type: setContextVariable, variable: log, value: in}]
        content: [{type: text, text: "{{log}}: name?"}]
        input: {saveInputAs: name}
        outputActions: [{type: setContextVariable, variable: log, value: "{{log}} out {{name}}"}]
        defaultOutput: pass
      - {id: pass, content: [{type: text, text: "{{log}}"}], defaultOutput: bye}
      - {id: bye, type: endAttendance, content: [{type: text, text: Bye}]}
  steps:
    - {say: hi, hear: ["in: name?"], session: {currentBlockId: ask, variables: {log: in, name: null}}}
    - {say: João, hear: [in out João, Bye], session: null}
    - {say: hi, hear: ["in: name?"], session: {variables: {name: null}}}

the first message can branch, and answers no input:
  flows:
    main:
      - id: start
        outputConditions: [{conditions: [{comparison: contains, values: [order]}], blockId: order}]
      - {id: order, content: [{type: text, text: "Which? ({{input}})"}], input: {saveInputAs: n}, defaultOutput: next}
      - {id: next, content: [{type: text, text: And then}], input: {saveInputAs: m}}
  steps:
    - {say: my order, hear: ["Which? (my order)"], session: {variables: {}}}
    - {say: 7, hear: [And then], session: {variables: {n: "7", m: null}}}

a block with no exit falls back on the exception block, which is no error:
  flows:
    main:
      defaultExceptionBlockId: lost
      blocks: [{id: a, input: {}}, {id: lost, content: [{type: text, text: Lost}], input: {}}]
  steps:
    - {say: hi}
    - {say: x, hear: [Lost], effects: [], session: {mode: flow}}

the exception block defaults to the onboarding block:
  flows:
    main: [{id: a, content: [{type: text, text: Menu}], input: {}, defaultOutput: b}, {id: b}]
  steps: [{say: hi, hear: [Menu]}, {say: x, hear: [Menu]}]

a new session has the documented fields:
  flows: {main: [{id: a, title: Ask, input: {}}]}
  steps:
    - message: {text: " Olá ", externalId: wamid.7}
      session:
        mode: flow
        routerId: shop
        flowId: main
        contactId: contact-1
        chatId: chat-1
        source: whatsapp
        contactIdentity: wa-700-5511987654321
        startedAt: 1799074800000
        lastInteractionAt: 1799074800000
        currentBlockEnteredAt: 1799074800000
        window: 24h
        currentBlockId: a
        currentFlow: {id: main, name: Main}
        currentBlock: {id: a, name: Ask}
        lastInput: " Olá "
        lastIncomingMessageId: wamid.7
        variables: {}
        whatsApp: {contact: {name: Ana, phoneNumber: "5511987654321"}}
        previousBlock: null
        agentState: null
        helpdesk: null
        frozenByError: null

a person takes over, and closing the ticket leaves the block:
  flows: &desk
    main:
      - id: desk
        type: humanAttendance
        queueId: sales
        priority: 5
        tags: [vip, "{{input}}", "{{unset}}"]
        content: [{type: text, text: One moment}]
        outputActions: [{type: setContextVariable, variable: left, value: "yes"}]
        defaultOutput: after
      - id: after
        content:
          - type: text
            text: "[{{input}}] {{session.lastInput}} {{ticket.id}} {{ticket.number}} {{ticket.queueId}} {{ticket.tags}} {{ticket.closeReason}}"
        input: {}
        defaultOutput: later
      - {id: later, content: [{type: text, text: "[{{ticket.number}}] [{{left}}]"}], input: {}}
  steps:
    - say: refund
      hear: [One moment]
      effects: [{effect: OpenTicket, kind: human, ticketId: id-1, queueId: sales, priority: 5, tags: [vip, refund]}]
      session: {mode: human, currentBlockId: desk, currentBlock: null, helpdesk: {ticketId: id-1, queueId: sales}}
    - {say: anyone, effects: [], session: {mode: human, lastInput: anyone}}
    - {event: {kind: ticketQueued, queueId: billing}, session: {mode: human, helpdesk: {queueId: billing}}}
    - event: {kind: humanSessionEnded, ticket: {id: id-1, number: 12, queueId: billing, tags: [ok], closeReason: solved}}
      hear: ['[] anyone id-1 12 billing ["ok"] solved']
      session: {mode: flow, helpdesk: null, expiryTimeout: 30m}
    - {say: x, hear: ["[] [yes]"]}

closing with a jump target runs nothing of the old block:
  flows: *desk
  steps:
    - {say: hi, hear: [One moment]}
    - {event: {kind: humanSessionEnded, ticket: {number: 3}, jumpTarget: {blockId: later}}, hear: ["[3] []"]}

a session that starts on an open ticket stays silent and ends with it:
  contact: {openTicket: old}
  flows: *desk
  steps:
    - {say: hi, effects: [], session: {mode: human, helpdesk: {ticketId: old}, ttl: 24h}}
    - {event: humanSessionEnded, session: null}

an agent takes over, and its end leaves the block:
  agents: [{id: helper}]
  flows: &agent
    main:
      - id: ai
        type: agent
        agentId: helper
        maxMessages: 4
        outputConditions:
          - {conditions: [{source: "{{agent.endReason}}", comparison: equals, values: [completed]}], blockId: done}
      - {id: done, content: [{type: text, text: "[{{input}}] {{agent.summary}}"}], input: {}}
    other: [{id: o, content: [{type: text, text: "Other {{agent.endReason}}"}], input: {}}]
  steps:
    - say: hi
      hear: [TYPING]
      session:
        mode: agent
        currentBlockId: ai
        agentState:
          activeAgentId: helper
          agentChain: [{agentId: helper, returnToParent: false}]
          configSnapshot: {agentId: helper, maxMessages: 4}
          turnCount: 0
    - event: {kind: agentSessionEnded, endReason: completed, summary: Wants a refund}
      hear: ["[] Wants a refund"]
      session: {mode: flow, agentState: null, lastInput: hi}

an agent can end with a jump to another flow:
  agents: [{id: helper}]
  flows: *agent
  steps:
    - {say: hi, hear: [TYPING]}
    - event: {kind: agentSessionEnded, endReason: closed, jumpTarget: {flowId: other}}
      hear: [Other closed]
      session: {flowId: other, redirectHistory: null}
