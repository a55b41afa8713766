// Evaluates to `start(request)`, which runs an author's script and returns `finish()`, which reports on it.
// The script may replace any global or prototype, so what is used after it starts is taken here, before it does.
(() => {
  "use strict";
  const { parse, stringify } = JSON;
  const { keys } = Object;
  const { isArray } = Array;
  const { deleteProperty } = Reflect;
  const objects = Object.prototype, arrays = Array.prototype, Promised = Promise, text = String, evaluate = eval;

  const describe = (thrown) => {
    if (thrown === null || typeof thrown !== "object") return text(thrown);
    return typeof thrown.stack === "string" ? text(thrown) : stringify(thrown) ?? text(thrown);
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
        if (!failed) return `done\n${results()}`;
      } catch (thrown) {
        fail(thrown);
      }
      const stack = typeof outcome?.stack === "string" ? outcome.stack : "";
      return `${compiled ? "threw" : "unparsed"}\n${stringify(describe(outcome))}\n${stringify(stack)}`;
    };
  };
})()
