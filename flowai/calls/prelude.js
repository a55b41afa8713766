// Evaluates to `start(request)`, which runs an author's script and returns `finish()`, which reports on it.
// The script may replace any global or prototype, so what is used after it starts is taken here, before it does.
(() => {
  "use strict";
  const { parse, stringify } = JSON;
  const { keys } = Object;
  const { isArray } = Array;
  const { isError } = Error;
  const { deleteProperty } = Reflect;
  const objects = Object.prototype, arrays = Array.prototype, Promised = Promise, text = String, evaluate = eval;
  const shorten = Function.prototype.call.bind(String.prototype.slice);
  const wellFormed = Function.prototype.call.bind(String.prototype.toWellFormed);

  // Two lines of JSON: the message, and the stack trace if there is one.
  const describe = (thrown) => {
    let message = "a value was thrown that cannot be shown as text", stack = "";
    try {
      if (typeof thrown?.stack === "string") stack = thrown.stack;
      message = isError(thrown) || typeof thrown !== "object" ? text(thrown) : stringify(thrown) ?? message;
    } catch {}
    return `${stringify(shorten(message, 0, 10000))}\n${stringify(shorten(stack, 0, 10000))}`;
  };

  return function start(request) {
    const { code, ctx } = parse(request);
    let compiled = false, failed = false, outcome;
    const fail = (thrown) => { failed = true; outcome = thrown; };
    try {
      const script = evaluate(code);
      compiled = true;
      outcome = script(ctx);
      if (outcome instanceof Promised) {
        const promise = outcome;
        outcome = undefined;
        promise.then((value) => { outcome = value; }, fail);
      }
    } catch (thrown) {
      fail(thrown);
    }

    // One JSON value a line: what was returned, then each variable's name and value.
    const results = () => {
      deleteProperty(objects, "toJSON");
      deleteProperty(arrays, "toJSON");
      const variables = ctx.variables ?? {};
      if (typeof variables !== "object" || isArray(variables)) throw "TypeError: ctx.variables must be an object";
      let lines = stringify(outcome) ?? "null";
      const names = keys(variables);
      for (let i = 0; i < names.length; i++) {
        const value = variables[names[i]];
        const json = typeof value === "bigint" ? text(value) : stringify(value);
        if (json !== undefined) lines += `\n${stringify(names[i])}\n${json}`;
      }
      return lines;
    };

    return function finish() {
      try {
        if (!failed) return wellFormed(`done\n${results()}`);
      } catch (thrown) {
        fail(thrown);
      }
      return wellFormed(`${compiled ? "threw" : "unparsed"}\n${describe(outcome)}`);
    };
  };
})()
