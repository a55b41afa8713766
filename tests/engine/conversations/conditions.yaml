the first branch whose conditions all hold is taken:
  flows:
    main:
      - id: a
        input: {}
        outputConditions:
          - {conditions: [{comparison: startsWith, values: [ca]}, {comparison: endsWith, values: [ão]}], blockId: both}
          - {conditions: [{comparison: equals, values: [x, "{{contact.name}}"]}], blockId: name}
          - {conditions: [{comparison: contains, values: [a]}], blockId: any}
        defaultOutput: none
      - {id: both, content: [{type: text, text: both}]}
      - {id: name, content: [{type: text, text: name}]}
      - {id: any, content: [{type: text, text: any}]}
      - {id: none, content: [{type: text, text: none}]}
  steps:
    - {say: hi}
    - {say: " CARTAO ", hear: [both]}
    - {say: carta, hear: [any]}
    - {say: ana, hear: [name]}
    - {say: zzz, hear: [none]}

each comparison decides whether an action runs:
  router: {locale: pt-BR}
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: trackEvent, category: notEquals, conditions: [{comparison: notEquals, values: ["10", "9,5", boleto]}]}
          - {type: trackEvent, category: notContains, conditions: [{comparison: notContains, values: ["0", "9", o]}]}
          - {type: trackEvent, category: gt, conditions: [{comparison: greaterThan, values: [10, 2027-01-01]}]}
          - {type: trackEvent, category: ge, conditions: [{comparison: greaterThanOrEquals, values: [10]}]}
          - {type: trackEvent, category: lt, conditions: [{comparison: lessThan, values: [10]}]}
          - {type: trackEvent, category: le, conditions: [{comparison: lessThanOrEquals, values: [10]}]}
          - {type: trackEvent, category: matches, conditions: [{comparison: matches, values: ["\\bolá\\b", "{{input}}"]}]}
          - {type: trackEvent, category: near, conditions: [{comparison: approximateTo, values: [boleto]}]}
          - {type: trackEvent, category: blank, conditions: [{comparison: notExists}, {source: "{{contact.name}}", comparison: exists}]}
  steps:
    - {say: 10, effects: [{category: ge}, {category: le}]}
    - {say: "9,5", effects: [{category: lt}, {category: le}]}
    - {say: 2027-01-02, effects: [{category: notEquals}, {category: gt}]}
    - {say: "bom dia, olá!", effects: [{category: notEquals}, {category: matches}]}
    - {say: bloeto, effects: [{category: notEquals}, {category: near}]}
    - {message: {type: image}, effects: [{category: notEquals}, {category: notContains}, {category: blank}]}
