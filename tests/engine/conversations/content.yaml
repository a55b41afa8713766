each item is one message:
  router: {locale: pt-BR, config: {site: "https://shop.example/a b", lat: -23.5}}
  flows:
    main:
      - id: a
        input: {}
        content:
          - {type: typing, durationMs: 1500}
          - {type: text, text: "Hi {{contact.name}}"}
          - {type: choice, text: "Pick, {{contact.name}}", options: [{id: a, title: "{{input}}", description: "For {{contact.name}}"}, {id: b}]}
          - {type: image, url: "https://cdn.example/{{input}}.png", caption: "{{input}}"}
          - {type: audio, url: "https://cdn.example/a.ogg"}
          - {type: video, url: "https://cdn.example/a.mp4"}
          - {type: document, url: "https://cdn.example/a.pdf", filename: "{{contact.name}}.pdf"}
          - {type: link, text: See, label: Open, url: "{{config.site}}?q={{input}}"}
          - {type: location, latitude: "{{config.lat}}", longitude: -46.6, name: Shop, address: Rua A}
          - {type: template, name: welcome, parameters: ["{{contact.name}}"]}
          - {type: template, name: named, language: en_US, parameters: {who: "{{contact.name}}"}}
  steps:
    - say: a/b
      hear:
        - {type: typing, durationMs: 1500}
        - Hi Ana
        - {type: choice, text: "Pick, Ana", options: [{id: a, title: a/b, description: For Ana}, {id: b, title: b}]}
        - {kind: image, url: "https://cdn.example/a%2Fb.png", caption: a/b}
        - {kind: audio}
        - {kind: video}
        - {kind: document, filename: Ana.pdf}
        - {type: link, text: See, label: Open, url: "https://shop.example/a b?q=a%2Fb"}
        - {type: location, latitude: -23.5, longitude: -46.6, name: Shop, address: Rua A}
        - {type: template, name: welcome, language: pt_BR, parameters: [Ana]}
        - {type: template, language: en_US, parameters: {who: Ana}}

what renders blank is not sent:
  flows:
    main:
      - id: a
        input: {}
        content:
          - {type: text, text: " {{unset}}\n"}
          - {type: image, url: "{{unset}}"}
          - {type: image, url: "{{unset}}", caption: No photo}
          - {type: link, url: "{{unset}}", text: No link}
  steps: [{say: hi, hear: [No photo, No link]}]

options come from a list, and are matched as they were shown:
  flows: &orders
    main:
      - id: pick
        inputActions: [{type: setContextVariable, variable: orders, value: "{{input}}"}]
        content:
          - {type: text, text: Your orders}
          - type: choice
            text: Which
            optionsFrom: {source: "{{orders}}", id: "{{item.n}}", title: "Order {{item.n}}", description: "{{item.total}}"}
            options: [{id: back}]
        input: {}
        defaultOutput: echo
      - {id: echo, type: endAttendance, content: [{type: text, text: "{{input}}"}]}
  steps:
    - say: '[{"n": 70, "total": 10.50}, {"n": 81}]'
      hear:
        - Your orders
        - options: [{id: "70", title: Order 70, description: "10.50"}, {id: "81", title: Order 81}, {id: back}]
    - {event: {kind: editVariables, variables: {orders: '[{"n": 1}, {"n": 2}]'}}}
    - {say: 2, hear: ["81"]}
    - {say: "[]", hear: [Your orders, {options: [{id: back}]}]}

a source that is no list freezes, and the retry repeats no content:
  flows: *orders
  steps:
    - {say: " ", hear: [Your orders, APOLOGY], session: {frozenByError: {blockId: pick, phase: content}}}
    - {event: {kind: unfreeze, variables: {orders: '[{"n": 5}]'}}, hear: [{options: [{id: "5"}, {id: back}]}]}
    - {say: order 5, hear: ["5"]}

an empty list leaves only the text:
  flows: {main: [{id: a, input: {}, content: [{type: choice, text: Which, optionsFrom: {source: "{{input}}"}}]}]}
  steps:
    - {say: "[]", hear: [Which]}
    - {say: '["S", "M"]', hear: [{options: [{id: S, title: S}, {id: M, title: M}]}]}

a latitude that is not one freezes:
  flows: {main: [{id: a, input: {}, content: [{type: location, latitude: "{{input}}", longitude: 0}]}]}
  steps: [{say: 91, hear: [APOLOGY], session: {frozenByError: {phase: content}}}]
