variables hold a text, a list of texts or null:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: setContextVariable, variable: n, value: 5}
          - {type: setContextVariable, variable: list, value: ["{{input}}", b]}
          - {type: setContextVariable, variable: object, value: {said: "{{input}}", ok: true}}
          - {type: setContextVariable, variable: cleared, value: x}
          - {type: setContextVariable, variable: cleared}
  steps:
    - {say: 'a"', session: {variables: {n: "5", list: ['a"', b], object: '{"said":"a\"","ok":true}', cleared: null}}}

the contact is changed at once and for good:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: setContactContext, key: plan, value: "{{input}}"}
          - {type: setContact, name: Bia, email: bia@example.com}
          - {type: setContact, name: "{{unset}}"}
          - {type: trackEvent, category: plans, action: "{{input}}", extras: {who: "{{contact.name}}"}}
        content: [{type: text, text: "{{contact.context.plan}} {{contact.name}} {{contact.email}}"}]
  steps:
    - say: gold
      hear: [gold Bia bia@example.com]
      session: {profile: {nameIsSet: true}}
      effects:
        - {effect: UpdateContact, context: {plan: gold}}
        - {effect: UpdateContact, name: Bia, email: bia@example.com}
        - {effect: TrackEvent, flowId: main, blockId: a, category: plans, action: gold, extras: {who: Bia}}

a script reads the run and writes variables:
  secrets: {key: s3cret}
  flows:
    main:
      - id: a
        input: {}
        inputActions: [{type: setContextVariable, variable: n, value: 1}, {type: executeScript, source: double}]
        content: [{type: text, text: "{{n}} {{twice}}"}]
  steps:
    - say: 21
      scripts: [{sets: {twice: "42"}}]
      ctx: [{input: "21", variables: {n: "1"}, contact: {name: Ana}, session: {blockId: a}, secret: null}]
      hear: [1 42]

a request keeps what was typed in its place:
  router: {config: {api: "https://erp.example/v1"}}
  secrets: {key: s3/cret}
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - type: httpCall
            method: post
            url: "{{config.api}}/find/{{input}}?key={{secret.key}}"
            headers: {Authorization: "Bearer {{secret.key}}"}
            body: {q: ["{{input}}"], n: 1}
            timeoutMs: 500
            saveResponseAs: r
            saveStatusAs: status
        content: [{type: text, text: "{{status}} {{r.state}}"}]
  steps:
    - say: 'a&b", "c'
      http: [{status: 201, body: {state: sent}}]
      hear: [201 sent]
      requests:
        - method: POST
          url: https://erp.example/v1/find/a%26b%22%2C%20%22c?key=s3%2Fcret
          headers: {Authorization: Bearer s3/cret}
          body: {q: ['a&b", "c'], n: 1}
          timeoutMs: 500
    - {say: .., http: [{}], hear: ["200 "], requests: [{url: "https://erp.example/v1/find/%2E%2E?key=s3%2Fcret"}]}

a form is sent as a form:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: httpCall, method: POST, url: "https://erp.example", headers: {content-type: application/x-www-form-urlencoded}, body: {q: "{{input}}"}}
  steps: [{say: a&b c, http: [{}], requests: [{body: q=a%26b+c}]}]

a line break in a header fails the action:
  flows:
    main: [{id: a, input: {}, inputActions: [{type: httpCall, url: "https://erp.example", headers: {X-Q: "{{input}}"}}]}]
  steps: [{say: "a\nX-Admin: 1", hear: [APOLOGY], requests: []}]

the status is saved either way, and a failure leaves no older response behind:
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: httpCall, url: "https://erp.example", acceptStatuses: [404], blocking: false, saveResponseAs: r, saveStatusAs: s}
        content: [{type: text, text: "[{{s}}] [{{r}}] [{{errorVariable}}]"}]
  steps:
    - {say: x, http: [{status: 404, body: none}], hear: ["[404] [none] []"], requests: [{method: GET, timeoutMs: 10000, body: null}]}
    - {say: x, http: [{status: 500, body: oops}], hear: ["[500] [] [The server answered HTTP 500.]"]}
    - {say: x, http: [{fails: Too slow}], hear: ["[] [] [Too slow]"]}

endpoints and tools take their arguments:
  secrets: {key: s3cret}
  endpoints: [{id: order, url: "https://erp.example/{{params.n}}", headers: {X-Key: "{{secret.key}}"}}]
  tools:
    - {id: find, endpointId: order}
    - id: sum
      source: add
      parameters:
        type: object
        properties: {a: {type: integer}, code: {type: string}, more: {type: array, items: {type: number}}}
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: callEndpoint, endpointId: order, params: {n: "{{input}} {"}, saveResponseAs: a, saveStatusAs: s}
          - {type: executeTool, toolId: find, arguments: {n: "{{input}}"}, saveResultAs: b}
          - {type: executeTool, toolId: sum, arguments: {a: "{{input}}", code: "{{input}}", more: ["{{input}}.5"]}, saveResultAs: c}
        content: [{type: text, text: "{{s}} {{a}} {{b}} {{c.total}}"}]
  steps:
    - say: 8
      http: [{body: one}, {body: two}]
      scripts: [{returns: {total: 16.5}}]
      requests: [{url: "https://erp.example/8%20%7B", headers: {X-Key: s3cret}}, {url: "https://erp.example/8"}]
      ctx: [{arguments: {a: 8, code: "8", more: [8.5]}}]
      hear: [200 one two 16.5]

a tool does not run on arguments that its schema refuses:
  tools:
    - {id: code, source: x, parameters: {properties: {c: {type: string, pattern: "^(a+)+$"}, n: {type: number}}}}
    - {id: endless, source: x, parameters: {$ref: "#"}}
  flows:
    main:
      - id: a
        input: {}
        inputActions:
          - {type: executeTool, toolId: code, arguments: {c: "{{input}}"}, blocking: false}
          - {type: executeTool, toolId: code, arguments: {n: "1e999"}, blocking: false}
          - {type: executeTool, toolId: endless}
  steps:
    - say: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab
      hear: [APOLOGY]
      ctx: []
      effects: [{kind: badArguments, actionIndex: 2}, {effect: OpenTicket}]
