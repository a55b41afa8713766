# The demo: a coffee shop's bot, in two flows. Talk to it with `flowai chat` on this file.
format: 1

router:
  id: demo
  name: Cerrado Coffee (demo)
  initialFlowId: demo-main
  timezone: America/Sao_Paulo
  config:
    shop: Cerrado Coffee
    # `flowai up` puts the agent's menu option here if the agent has a provider and a model.
    agentOptions: []
    catalogue:
      - {id: classic, name: Classic blend, notes: "Chocolate, caramel", price: 32}
      - {id: bourbon, name: Yellow Bourbon, notes: "Honey, orange", price: 45}
      - {id: peaberry, name: Peaberry, notes: "Red fruit, cocoa", price: 54}
      - {id: decaf, name: Decaf, notes: "Hazelnut, brown sugar", price: 38}

channels:
  - {type: webchat, id: demo, title: Cerrado Coffee}

queues:
  - {id: support, name: Support, default: true, tags: [order, refund]}

cannedReplies:
  - {id: hello, text: "Hi {{contact.name}}, this is {{attendant.firstName}}. How can I help?"}

tools:
  - id: findOrder
    description: Looks up an order by its number. Gives null for an unknown one.
    parameters:
      type: object
      properties: {number: {type: string}}
      required: [number]
    # A real shop would name an endpoint here instead.
    source: |
      const orders = {
        1001: {state: "on its way", detail: "It should arrive tomorrow."},
        1002: {state: "being roasted", detail: "It ships in two days."},
        1003: {state: "delivered", detail: "It was left at your front desk."},
      };
      return orders[ctx.arguments.number] ?? null;

agents:
  # It names no model, so it uses the server's FLOWAI_AGENT_MODEL.
  - id: barista
    name: Barista
    systemPrompt: |
      You are the barista of {{config.shop}}, a coffee shop, talking to {{contact.name}} in a chat.
      Help with choosing and brewing coffee, and with orders. Answer in the contact's language, in a few sentences.
      The coffees, in 250 g bags, with prices in reais: {{config.catalogue}}
      You cannot place orders. When the contact wants to buy, or needs nothing more, end your session.
    tools: [findOrder]
    guardrails:
      - {type: mask}
      - {type: budget, tokensPerSession: 50000, tokensPerDay: 1000000}

flows:
  - id: demo-main
    name: Welcome and menu
    definition:
      onboardingBlockId: start
      defaultExceptionBlockId: sorry
      globalConditions:
        - {conditions: [{comparison: equals, values: [menu]}], blockId: menu}
      blocks:
        - id: start
          title: "#Start"
          outputConditions:
            - {conditions: [{source: "{{contact.name}}", comparison: exists}], blockId: greet}
          defaultOutput: ask-name

        - id: ask-name
          title: Ask the name
          content:
            - {type: text, text: "Hello, and welcome to {{config.shop}} ☕ What's your name?"}
          input: {validation: {rule: text}}
          outputActions:
            - {type: setContact, name: "{{input}}"}
          defaultOutput: greet

        - id: greet
          title: Greet
          content:
            - {type: text, text: "Good to see you, {{contact.name}}! Type \"menu\" at any time to come back here."}
          defaultOutput: menu

        - id: menu
          title: Menu
          content:
            - type: choice
              text: How can I help?
              options:
                - {id: buy, title: Buy coffee, aliases: [coffee]}
                - {id: track, title: Track an order, aliases: [order]}
                - {id: person, title: Talk to a person, aliases: [human, help]}
                - {id: points, title: Loyalty points, description: "Breaks on purpose, to show the console"}
                - {id: bye, title: That's all, aliases: [no, thanks]}
              optionsFrom: {source: "{{config.agentOptions}}", id: "{{item.id}}", title: "{{item.title}}"}
          input: {saveInputAs: topic, validation: {rule: choice}}
          outputActions:
            - {type: trackEvent, category: menu, action: "{{topic}}"}
          outputConditions:
            - {conditions: [{comparison: equals, values: [buy, track]}], blockId: orders}
            - {conditions: [{comparison: equals, values: [person]}], blockId: desk}
            - {conditions: [{comparison: equals, values: [points]}], blockId: points}
            - {conditions: [{comparison: equals, values: [barista]}], blockId: barista}
          defaultOutput: bye

        - id: barista
          title: The AI barista
          type: agent
          agentId: barista
          inputTimeout: 600000
          maxMessages: 20
          defaultOutput: menu

        # It fails until the variable `points` is set, so that there is a frozen session to look at and repair.
        - id: points
          title: Loyalty points
          inputActions:
            - type: executeScript
              id: read-points
              source: |
                if (!ctx.variables.points) throw new Error("The variable points is not set. Resume with points = 120.");
          content:
            - {type: text, text: "You have {{points}} points."}
          defaultOutput: menu

        - id: orders
          title: "#Orders"
          inputActions:
            - {type: redirectToBot, flowId: demo-orders}
          defaultOutput: menu

        - id: desk
          title: A person
          type: humanAttendance
          content:
            - {type: text, text: "I'm calling someone from our team. You can write your question meanwhile."}
          defaultOutput: menu

        - id: sorry
          title: Start over
          content:
            - {type: text, text: "Let's start over."}
          defaultOutput: menu

        - id: bye
          title: Goodbye
          type: endAttendance
          content:
            - {type: text, text: "Thanks for stopping by, {{contact.name}}! 👋"}

  - id: demo-orders
    name: Orders
    definition:
      onboardingBlockId: route
      defaultExceptionBlockId: back
      globalConditions:
        - {conditions: [{comparison: equals, values: [menu, cancel]}], blockId: back}
      blocks:
        - id: route
          title: "#Route"
          outputConditions:
            - {conditions: [{source: "{{topic}}", comparison: equals, values: [buy]}], blockId: pick}
          defaultOutput: ask-number

        - id: ask-number
          title: Ask the order number
          content:
            - {type: text, text: "What's your order number? Try 1001, 1002 or 1003."}
          input:
            saveInputAs: number
            validation: {rule: regex, pattern: "\\d{4}", errorMessage: "An order number has four digits, like 1001."}
          outputActions:
            - {type: executeTool, toolId: findOrder, arguments: {number: "{{number}}"}, saveResultAs: order}
          outputConditions:
            - {conditions: [{source: "{{order}}", comparison: exists}], blockId: found}
          defaultOutput: not-found

        - id: found
          title: Order found
          content:
            - {type: typing, durationMs: 700}
            - {type: text, text: "Order {{number}} is {{order.state}}. {{order.detail}}"}
          defaultOutput: back

        - id: not-found
          title: Order not found
          content:
            - {type: text, text: "I couldn't find order {{number}}."}
          defaultOutput: ask-number

        - id: pick
          title: Pick a coffee
          content:
            - type: choice
              text: These were roasted this week, in 250 g bags. Which would you like?
              optionsFrom:
                source: "{{config.catalogue}}"
                id: "{{item.id}}"
                title: "{{item.name}}"
                description: "{{item.notes}} · R$ {{item.price}}"
          input: {saveInputAs: coffee, validation: {rule: choice}}
          defaultOutput: ask-bags

        - id: ask-bags
          title: Ask how many
          content:
            - {type: text, text: How many bags?}
          input:
            saveInputAs: bags
            validation: {rule: regex, pattern: "[1-9]\\d?", errorMessage: "Send a number from 1 to 99."}
          defaultOutput: ask-cep

        - id: ask-cep
          title: Ask the CEP
          content:
            - {type: text, text: "Where should we deliver? Send your CEP, like 01310-100."}
          input: {saveInputAs: cep, validation: {rule: cep}}
          outputActions:
            - {type: setContactContext, key: cep, value: "{{cep}}"}
            - type: executeScript
              id: price
              source: |
                const {coffee, bags} = ctx.variables;
                const product = ctx.config.catalogue.find(item => item.id === coffee);
                const shipping = bags >= 3 ? 0 : 12;
                ctx.variables.quote = {product: product.name, shipping, total: product.price * bags + shipping};
          defaultOutput: confirm

        - id: confirm
          title: Confirm
          content:
            - type: choice
              text: "{{bags}} × {{quote.product}}, plus R$ {{quote.shipping}} for shipping, comes to R$ {{quote.total}}. Shall I place the order?"
              options:
                - {id: yes, title: "Yes, please", aliases: [y, ok]}
                - {id: no, title: "No, thanks", aliases: [n]}
          input: {validation: {rule: choice}, timeoutMs: 600000}
          outputConditions:
            - {conditions: [{comparison: equals, values: [yes]}], blockId: placed}
          defaultOutput: dropped

        - id: placed
          title: Order placed
          inputActions:
            - {type: trackEvent, category: sale, action: "{{coffee}}", extras: {total: "{{quote.total}}"}}
          content:
            - {type: text, text: "Done! This is a demo, so nothing will be charged or shipped."}
          defaultOutput: back

        - id: dropped
          title: Order dropped
          content:
            - {type: text, text: "All right, I haven't placed it."}
          defaultOutput: back

        - id: back
          title: "#Back to the menu"
          inputActions:
            - {type: returnToFlow}

# `flowai check` runs these, and a publish that breaks one is refused.
tests:
  - id: buy
    name: A new contact buys two bags
    steps:
      - {say: hello, expect: {blockId: ask-name}}
      - {say: Bia, expect: {contains: [Bia], blockId: menu}}
      - {tap: buy}
      - {tap: peaberry}
      - {say: two, expect: {blockId: ask-bags}}
      - {say: "2"}
      - {say: 01310-100, expect: {contains: [R$ 120], variables: {cep: "01310100"}}}
      - {tap: yes, expect: {contains: [Done!], flowId: demo-main, blockId: menu}}

  - id: track
    name: A known contact tracks an order
    contact: {name: Rui}
    steps:
      - {say: hello, expect: {blockId: menu}}
      - {say: order}
      - {say: "9999", expect: {blockId: ask-number}}
      - {say: "1001", expect: {contains: [on its way], blockId: menu}}

  - id: person
    name: The menu comes back after a person has helped
    contact: {name: Rui}
    steps:
      - {say: hello}
      - {tap: person, expect: {state: human}}
      - {closeTicket: {}, expect: {state: waiting, blockId: menu}}
