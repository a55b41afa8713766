a session stays on its version, and the next takes the latest:
  flows:
    main: [{id: a, input: {}, defaultOutput: z}, {id: z, type: endAttendance, content: [{type: text, text: Old}]}]
  steps:
    - {say: hi}
    - &republish {publish: {main: [{id: new, content: [{type: text, text: New}], input: {}}]}}
    - {say: x, hear: [Old]}
    - {say: hi, hear: [New]}

a redirect takes the latest version, and a return the one that was left:
  flows:
    main:
      - {id: a, input: {}, outputActions: [{type: redirectToBot, flowId: sub}], defaultOutput: z}
      - {id: z, content: [{type: text, text: Old}], input: {}}
    sub: [{id: old}]
  steps:
    - {say: hi}
    - publish: {sub: [{id: s, content: [{type: text, text: New sub}], input: {}, outputActions: [{type: returnToFlow}]}]}
    - {say: x, hear: [New sub]}
    - *republish
    - {say: x, hear: [Old]}

a ticket closes into the version that opened it:
  flows:
    main: [{id: desk, type: humanAttendance, defaultOutput: z}, {id: z, content: [{type: text, text: Old}], input: {}}]
  steps: [{say: hi}, *republish, {event: humanSessionEnded, hear: [Old]}]

a withdrawn flow still serves the sessions inside it:
  flows: {main: [{id: a, content: [{type: text, text: Old}], input: {}}]}
  steps: [{say: hi, hear: [Old]}, {withdraw: main}, {say: x, hear: [Old]}]
