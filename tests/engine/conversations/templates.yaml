tokens read the contact, the session, the router and the clock:
  router: {timezone: America/Sao_Paulo, config: {hours: {open: 9}, a.b: dotted}}
  contact: {context: {plan: gold, crm.id: "7"}}
  flows:
    main:
      - {id: a, title: First, input: {}, defaultOutput: b}
      - id: b
        input: {}
        content:
          - {type: text, text: "{{contact.name}} {{contact.phoneNumber}} {{contact.context.plan}} {{contact.context.crm.id}}"}
          - {type: text, text: "{{session.source}} {{session.contactIdentity}} {{session.routerId}} {{session.chatId}}"}
          - {type: text, text: "{{session.flowId}} {{session.blockId}} {{session.mode}} {{session.lastInput}}"}
          - {type: text, text: "{{session.currentFlow.id}} {{session.currentFlow.name}}"}
          - {type: text, text: "{{session.currentBlock.id}} {{session.currentBlock.name}}"}
          - {type: text, text: "{{session.previousBlock.id}} {{session.previousBlock.name}}"}
          - {type: text, text: "{{session.sessionHistory}}"}
          - {type: text, text: "{{ config.hours.open }} {{config.a.b}} {{message.id}} {{message.text}}"}
          - {type: text, text: "{{now.iso}} {{now.date}} {{now.time}} {{now.timestamp}}"}
          - {type: text, text: "{{now.year}} {{now.month}} {{now.day}} {{now.hour}} {{now.minute}} {{now.weekday}}"}
  steps:
    - {say: hi}
    - say: go
      hear:
        - Ana 5511987654321 gold 7
        - whatsapp wa-700-5511987654321 shop chat-1
        - main b flow go
        - main Main
        - a First
        - a First
        - '[{"flow":{"id":"main","name":"Main"},"block":{"id":"a","name":"First"}}]'
        - 9 dotted wamid.1 go
        - 2027-01-04T12:00:00-03:00 2027-01-04 12:00 1799074800000
        - 2027 1 4 12 0 1

a path reads into JSON text and lists:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: setContextVariable, variable: order, value: "{{input}}"}
          - {type: setContextVariable, variable: tags, value: [a, é]}
        content:
          - {type: text, text: "{{order.items.0.sku}}|{{order.items.length}}|{{order.paid}}|{{order.total}}|{{order.note}}"}
          - {type: text, text: "{{tags}}|{{tags.1}}|{{tags.2}}|{{order.total.x}}|{{nothing.at.all}}"}
  steps:
    - say: '{"items": [{"sku": "A1"}], "paid": true, "total": 10.50, "note": null}'
      hear: [A1|1|true|10.50|, '["a","é"]|é|||']
    - say: '{"total": 1e9999999999999999999, "note": "cut \ud83d", "paid": "\ud83d\ude00 \\ud83d"}'
      hear: ['||😀 \ud83d|1e9999999999999999999|cut �', '["a","é"]|é|||']
    - {say: not JSON, hear: ["||||", '["a","é"]|é|||']}

a variable named like a built-in root stays readable:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: setContextVariable, variable: message, value: mine}
          - {type: setContextVariable, variable: order.id, value: 7}
        content: [{type: text, text: "{{message}} {{message.type}} {{order.id}}"}]
  steps: [{say: hi, hear: [mine text 7]}]

braces that a contact typed stay text, and secrets stay out of messages:
  secrets: {key: s3cret}
  contact: {name: "{{session.chatId}}"}
  flows:
    main:
      - id: a
        input: {}
        inputActions: [{type: setContextVariable, variable: said, value: "{{input}}{{secret.key}}"}]
        content: [{type: text, text: "{{said}} {{contact.name}} [{{secret.key}}{{secret}}]"}]
  steps: [{say: "{{secret.key}}", hear: ["{{secret.key}} {{session.chatId}} []"]}]
