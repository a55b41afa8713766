a choice is matched by id, then title or alias, then position:
  flows: &menu
    main:
      - id: menu
        content:
          - type: choice
            options:
              - {id: order, title: Meu pedido, aliases: [encomenda]}
              - {id: talk, title: Atenção}
              - {id: third, title: Order}
              - {id: two, title: "3"}
        input: {saveInputAs: topic}
        defaultOutput: echo
      - {id: echo, content: [{type: text, text: "{{input}}|{{topic}}"}], defaultOutput: menu}
  steps:
    - {say: hi, hear: [&shown {type: choice}]}
    - {tap: talk, hear: [talk|talk, *shown]}
    - {say: ORDER, hear: [order|order, *shown]}
    - {say: " atencao ", hear: [talk|talk, *shown], session: {lastInput: " atencao "}}
    - {say: Encomenda, hear: [order|order, *shown]}
    - {say: 2, hear: [talk|talk, *shown]}
    - {say: 3, hear: [two|two, *shown]}
    - {say: 5, hear: [5|5, *shown]}

a template's button is matched as typed text:
  flows: *menu
  steps:
    - {say: hi, hear: [*shown]}
    - {message: {type: button, choiceId: TALK, text: Go}, hear: [talk|talk, *shown]}
    - {message: {type: button, choiceId: "1", text: atenção}, hear: [talk|talk, *shown]}

a tap on an older message answers nothing:
  flows: *menu
  steps:
    - {say: hi, hear: [*shown]}
    - {tap: "2", hear: [*shown], session: {variables: {}, sessionHistory: [{block: {id: menu}}]}}
    - {tap: Atenção, hear: [*shown]}

a tap at a block with no choice repeats its content, runs no action and uses no attempt:
  flows:
    main:
      - id: a
        inputActions: [{type: trackEvent, category: entered}]
        content: [{type: text, text: "{{input}}, your age?"}]
        input: {validation: {rule: number, maxAttempts: 2, errorMessage: A number}}
  steps:
    - {say: hi, hear: ["hi, your age?"]}
    - {tap: "18", hear: ["hi, your age?"], effects: []}
    - {say: old, hear: [A number]}

global conditions come before taps, validation and saving:
  flows:
    main:
      globalConditions:
        - {conditions: [{comparison: equals, values: [menu]}], blockId: menu}
        - {conditions: [{comparison: contains, values: [menu]}], blockId: a}
      blocks:
        - id: a
          content: [{type: text, text: "CPF?"}]
          input: {saveInputAs: cpf, validation: {rule: cpf}}
          outputActions: [{type: setContextVariable, variable: left, value: "yes"}]
        - {id: menu, content: [{type: text, text: Menu}], defaultOutput: a}
  steps:
    - {say: menu, hear: ["CPF?"]}
    - {say: MENU, hear: [Menu, "CPF?"], session: {variables: {}}}
    - {tap: menu, hear: [Menu, "CPF?"]}

a refused answer runs nothing, and the third enters the exception block:
  flows:
    main:
      defaultExceptionBlockId: lost
      blocks:
        - id: a
          input: {saveInputAs: n, validation: {rule: number, errorMessage: "{{input}} is no number"}}
          outputActions: [{type: trackEvent, category: left}]
        - {id: lost, content: [{type: text, text: "Lost at {{session.previousBlock.id}}"}], defaultOutput: a}
  steps:
    - {say: hi}
    - {say: a, hear: [a is no number], effects: [], session: {sessionHistory: [{block: {id: a}}]}}
    - {say: b, hear: [b is no number]}
    - {say: c, hear: [Lost at a], effects: [], session: {variables: {}}}
    - {say: d, hear: [d is no number]}

each rule gives its canonical value:
  router: {locale: pt-BR}
  flows:
    main:
      - {id: text, input: {saveInputAs: text, validation: {rule: text, errorMessage: "no"}}, defaultOutput: number}
      - {id: number, input: {saveInputAs: number, validation: {rule: number, errorMessage: "no"}}, defaultOutput: date}
      - {id: date, input: {saveInputAs: date, validation: {rule: date, errorMessage: "no"}}, defaultOutput: email}
      - {id: email, input: {saveInputAs: email, validation: {rule: email, errorMessage: "no"}}, defaultOutput: phone}
      - {id: phone, input: {saveInputAs: phone, validation: {rule: phone, errorMessage: "no"}}, defaultOutput: cpf}
      - {id: cpf, input: {saveInputAs: cpf, validation: {rule: cpf, errorMessage: "no"}}, defaultOutput: cnpj}
      - {id: cnpj, input: {saveInputAs: cnpj, validation: {rule: cnpj, errorMessage: "no"}}, defaultOutput: cep}
      - {id: cep, input: {saveInputAs: cep, validation: {rule: cep, errorMessage: "no"}}, defaultOutput: regex}
      - {id: regex, input: {saveInputAs: regex, validation: {rule: regex, pattern: "[A-Z]{2}\\d", errorMessage: "no"}}}
  steps:
    - {say: oi}
    - {say: "  ", hear: ["no"]}
    - {say: " Ana B ", session: {variables: {text: Ana B}}}
    - {say: muito, hear: ["no"]}
    - {say: "R$ 1.234,50", session: {variables: {number: "1234.5"}}}
    - {say: 31/2/2027, hear: ["no"]}
    - {say: 03-04-27, session: {variables: {date: 2027-04-03}}}
    - {say: ana@, hear: ["no"]}
    - {say: Ana@Example.COM, session: {variables: {email: ana@example.com}}}
    - {say: 123, hear: ["no"]}
    - {say: (11) 98765-4321, session: {variables: {phone: "+5511987654321"}}}
    - {say: 111.111.111-11, hear: ["no"]}
    - {say: 529.982.247-25, session: {variables: {cpf: "52998224725"}}}
    - {say: 11.222.333/0001-80, hear: ["no"]}
    - {say: 12.ABC.345/01DE-35, session: {variables: {cnpj: 12ABC34501DE35}}}
    - {say: 1310-100, hear: ["no"]}
    - {say: 01310-100, session: {variables: {cep: "01310100"}}}
    - {say: BR12, hear: ["no"]}
    - {say: " BR1 ", session: {variables: {regex: BR1}}}

the rules for choices, files and places have default messages:
  flows:
    main:
      - id: choice
        content: [{type: choice, options: [{id: a, title: Apple}]}]
        input: {saveInputAs: fruit, validation: {rule: choice}}
        defaultOutput: file
      - {id: file, input: {saveInputAs: file, validation: {rule: media}}, defaultOutput: place}
      - {id: place, input: {saveInputAs: place, validation: {rule: location}}, defaultOutput: place}
  steps:
    - {say: hi, hear: [*shown]}
    - {say: pear, hear: [Please pick one of the options.]}
    - {say: apple, session: {variables: {fruit: a}}}
    - {say: a photo, hear: [Please send a file.]}
    - {message: {type: image}, session: {variables: {file: event-5}}}
    - {say: "-23.5,-46.6", hear: [Please share a location.]}
    - message: {type: location, details: {latitude: "-23.5", longitude: "-46.6"}}
      session: {variables: {place: "-23.5,-46.6"}}

a file answers with its caption, and a reaction does not answer:
  flows:
    main: [{id: a, content: [{type: text, text: "{{message.type}} [{{input}}] {{message.filename}}"}], input: {}}]
  steps:
    - {message: {type: document, text: My bill, details: {filename: a.pdf}}, hear: ["document [My bill] a.pdf"]}
    - {message: {type: audio}, hear: ["audio [] "], session: {lastInput: My bill}}
    - {wait: 10m}
    - {message: {type: reaction, text: 👍, isPassive: true}, session: {lastInput: My bill, ttl: 20m}}
