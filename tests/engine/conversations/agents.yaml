an agent is asked at once, with the contact's last message and context:
  contact: {context: {plan: gold}}
  agents: &agents [{id: front}, {id: billing}]
  flows: &stay
    main:
      - {id: ai, type: agent, agentId: front, inputTimeout: 60000, maxMessages: 3, defaultOutput: after}
      - {id: after, content: [{type: text, text: "{{agent.endReason}}:{{agent.summary}}:{{input}}"}], input: {}}
  steps:
    - say: hi
      hear: [TYPING]
      effects: [{effect: OpenTicket, kind: ai}, {agentId: front}, {effect: PromptAgent, step: 1, writtenAt: null}]
      session:
        agentState:
          messages: [{role: user, content: hi}]
          contactContextSnapshot: '{"plan":"gold"}'
          configSnapshot: {agentId: front, systemPrompt: "", model: "", provider: "", guardrails: [], maxMessages: 3}
    - wait: 2s
    - event:
        kind: agentReplied
        config: {agentId: front, model: m}
        answer: Hello
        messages: [{role: assistant, content: Hello, responseId: r1}]
      hear: [Hello]
      effects: [{turns: 1, latencyMs: 2000}]
      session: {agentState: {turnCount: 1, previousResponseId: r1, configSnapshot: {model: m, maxMessages: 3}}}

the inactivity timer runs from the last answer, never while the model thinks:
  agents: *agents
  flows: *stay
  steps:
    - &hi {say: hi, hear: [TYPING]}
    - {wait: 2h, session: {mode: agent, timer: null, expiryTimeout: 1m}}
    - &answer {event: {kind: agentReplied, answer: Hello, messages: [{role: assistant, content: Hello}]}, hear: [Hello]}
    - {wait: 59s, session: {timer: 1s}}
    - *hi
    - wait: 10m
    - *answer
    - wait: 1m
      hear: ["inactivity::"]
      effects: [{agentId: front, endReason: inactivity}, {effect: CloseTicket, reason: inactivity}]

a message overtakes the answer that is being written:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - {say: there, hear: [TYPING], effects: [{effect: PromptAgent, step: 2}]}
    - {event: {kind: agentReplied, step: 1, answer: Late}, effects: []}
    - *answer
    - {event: {kind: agentReplied, step: 2, answer: Twice}, session: {agentState: {turnCount: 1}}}

a message does not overtake a tool, and keeps the agent from leaving:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - event:
        kind: agentReplied
        messages: [{role: tool, name: endAgentSession, arguments: "{}", content: Bye}, {role: tool, name: find}]
      effects: [{toolCalls: 2}, {effect: PromptAgent, step: 2}]
    - {say: wait, effects: []}
    - event: {kind: agentToolRan, step: 2, output: found, variables: {order: "7"}}
      hear: [TYPING]
      session:
        variables: {order: "7"}
        agentState:
          messages:
            - {content: hi}
            - {name: find, output: found}
            - {name: endAgentSession, output: '{"error":"Not ended: the contact has written again."}'}
            - {content: wait}

what is asked for along with the end is done before it:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - event:
        kind: agentReplied
        messages:
          - {role: tool, name: endAgentSession, arguments: '{"summary": "sold"}', content: Bye}
          - {role: tool, name: saveVariable, arguments: '{"name": "size", "value": "M"}'}
      hear: [Bye, "completed:sold:"]
      session: {mode: flow, agentState: null, variables: {size: M}}

maxMessages ends the stay after that many answers:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - *answer
    - *hi
    - *answer
    - *hi
    - {event: {kind: agentReplied, answer: Last}, hear: [Last, "maxMessages::"]}

a transfer keeps the ticket, and the parent comes back with its own snapshot:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - event:
        kind: agentReplied
        config: {agentId: front, model: first}
        messages:
          - {role: tool, name: transferToAgent, arguments: '{"agentId": "billing", "returnToOrchestrator": true}'}
          - {role: tool, name: transferToHuman, arguments: "{}"}
      hear: [TYPING]
      session:
        agentState:
          ticketId: id-1
          activeAgentId: billing
          agentChain: [{agentId: front, returnToParent: false}, {agentId: billing, returnToParent: true}]
          configSnapshot: {agentId: billing, model: "", maxMessages: 3}
    - event: {kind: agentReplied, messages: [{role: tool, name: returnToOrchestrator, arguments: "{}"}]}
      hear: [TYPING]
      session:
        agentState: {ticketId: id-1, activeAgentId: front, agentChain: [{agentId: front}], configSnapshot: {model: first}}

a handoff gives the attendant a summary, and its close leaves the agent's block:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - *answer
    - *hi
    - event: {kind: manualHandoff, presetQueueId: sales, presetUserId: 7}
      effects:
        - {endReason: handoff}
        - {effect: CloseTicket, reason: handoff}
        - {kind: human, queueId: sales, assigneeId: 7, summary: "The contact wrote: hi · hi"}
      session: {mode: human, agentState: null}
    - {event: {kind: agentReplied, ticketId: id-1, step: 3, answer: Too late}, effects: []}
    - {event: humanSessionEnded, hear: ["::"]}

a guardrail says its message, and then ends the stay:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - event: {kind: agentGuarded, guardrail: rude, action: say, message: Be nice, blocksInput: true}
      hear: [Be nice]
      session: {timer: 1m, agentState: {messages: [{content: hi, guardrail: rude}, {content: Be nice}]}}
    - *hi
    - event: {kind: agentGuarded, guardrail: rude, action: end, message: Enough}
      hear: [Enough, 'guardrail:Stopped by the guardrail "rude".:']

sentiment is asked for after the answer, and can hand over:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - event: {kind: agentReplied, answer: Hello, config: {sentiment: {mode: perRound}}}
      hear: [Hello]
      effects: [{turns: 1}, {effect: PromptAgent, ratedTurn: 1}]
    - event: {kind: agentFelt, turn: 1, label: neutral, score: 0}
      session: {timer: 1m, agentState: {sentiment: {label: neutral}, sentimentHistory: [{turn: 1}]}}
    - event: {kind: agentFelt, turn: 2, label: negative, score: -1, handoffMessage: One moment}
      hear: [One moment]
      session: {mode: human}

a fault freezes, and resuming asks the agent again:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - event: {kind: agentFailed, errorKind: agentCredit, cause: No credit}
      hear: [APOLOGY]
      session: {frozenByError: {phase: agent, blockId: ai, message: No credit}}
    - {event: unfreeze, hear: [TYPING], session: {agentState: {messages: [{content: hi}]}}}

ten model calls with no answer freeze:
  agents: *agents
  flows: *stay
  steps:
    - *hi
    - &nothing {event: agentReplied, hear: [TYPING]}
    - *nothing
    - *nothing
    - *nothing
    - *nothing
    - *nothing
    - *nothing
    - *nothing
    - *nothing
    - {event: agentReplied, hear: [APOLOGY], session: {frozenByError: {phase: agent}}}

an agent that ends into its own block does not talk to itself for ever:
  agents: *agents
  flows: &circle {main: [{id: ai, type: agent, agentId: front, inputTimeout: 60000, defaultOutput: ai}]}
  steps:
    - *hi
    - &leave {event: {kind: agentReplied, messages: [{role: tool, name: endAgentSession, arguments: "{}"}]}, hear: [TYPING]}
    - *leave
    - *leave
    - *leave
    - {event: {kind: agentSessionEnded, endReason: completed}, hear: [APOLOGY], session: {mode: human}}

nor to a contact who has gone:
  agents: *agents
  flows: *circle
  steps:
    - *hi
    - *answer
    - &silence {wait: 1m, hear: [TYPING]}
    - *answer
    - *silence
    - *answer
    - *silence
    - *answer
    - *silence
    - *answer
    - {wait: 1m, session: null}

a file and a location are put into words:
  agents: *agents
  flows: *stay
  steps:
    - {message: {type: image, text: my receipt}, hear: [TYPING]}
    - {message: {type: audio, text: what was said}, hear: [TYPING]}
    - message: {type: location, details: {latitude: 1.5, longitude: 2}}
      hear: [TYPING]
      session:
        agentState: {messages: [{content: "[image] my receipt"}, {content: what was said}, {content: "[location 1.5,2]"}]}
