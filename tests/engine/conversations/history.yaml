stops are listed newest first, without pass-through blocks or those titled with a hash:
  flows:
    main:
      settings: {sessionHistoryLimit: 2}
      blocks:
        - {id: a, input: {}, defaultOutput: pass}
        - {id: pass, content: [{type: text, text: "from {{session.previousBlock.id}}"}], defaultOutput: b}
        - {id: b, title: "#hidden", input: {}, defaultOutput: c}
        - {id: c, input: {}, defaultOutput: d}
        - {id: d, input: {}, defaultOutput: d}
  steps:
    - {say: hi, session: {previousBlock: null, sessionHistory: [{block: {id: a, name: a}}]}}
    - say: x
      hear: [from a]
      session: {currentBlock: {id: b, name: "#hidden"}, previousBlock: {id: a}, sessionHistory: [{block: {id: a}}]}
    - {say: x, session: {previousBlock: {name: "#hidden"}, sessionHistory: [{block: {id: c}}, {block: {id: a}}]}}
    - {say: x, session: {previousBlock: {id: c}, sessionHistory: [{block: {id: d}}, {block: {id: c}}]}}
    - {say: x, session: {previousBlock: {id: c}, sessionHistory: [{block: {id: d}}, {block: {id: d}}]}}

a stay with a person is the previous block, and no entry in the history:
  flows:
    main:
      - {id: a, input: {}, defaultOutput: desk}
      - {id: desk, type: humanAttendance, defaultOutput: b}
      - {id: b, input: {}}
  steps:
    - {say: hi}
    - {say: x, session: {currentBlockId: desk, currentBlock: {id: a}, previousBlock: {id: a}}}
    - event: humanSessionEnded
      session: {previousBlock: {id: desk}, sessionHistory: [{block: {id: b}}, {block: {id: a}}]}

a block of the same id in another flow is another block:
  flows:
    main: [{id: a, title: Here, input: {}, outputActions: [{type: redirectToBot, flowId: sub}]}]
    sub: [{id: a, title: There, input: {}}]
  steps:
    - {say: hi}
    - {say: x, session: {previousBlock: {name: Here}, currentFlow: {id: sub}, currentBlock: {name: There}}}
