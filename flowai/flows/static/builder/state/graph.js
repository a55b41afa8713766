/** A definition as blocks and the ways out of them. Every function returns a new definition. */

import { freeId } from "../kit.js";
import { listOf, setIn } from "./paths.js";
import { START } from "./store.js";

export const optionsOf = (block) => listOf(block.content).flatMap((item) => listOf(item.options));
export const actionsOf = (block) => [...listOf(block.inputActions), ...listOf(block.outputActions)];

/** The options that a branch stands for, if it does no more than test which one was picked. */
function optionsTested(branch, block) {
  const [{ source = "{{input}}", comparison, values } = {}, ...others] = listOf(branch.conditions);
  const ids = optionsOf(block).map((option) => option.id);
  const isPlain = !others.length && source === "{{input}}" && comparison === "equals" && Array.isArray(values);
  return isPlain && values.length && values.every((value) => ids.includes(value)) ? values : [];
}

function endsHere(block) {
  const returns = (action) => action.type === "returnToFlow" && !action.conditions?.length;
  return block.type === "endAttendance" || actionsOf(block).some(returns);
}

/** Each has a `key`, its `target`, and its `way` as the server's traffic and traces name it. */
export function exitsOf(block) {
  const branches = listOf(block.outputConditions).map((branch, index) => {
    const options = optionsTested(branch, block);
    return { key: `condition:${index}`, way: `condition:${index}`, target: branch.blockId, index, branch, options };
  });
  const options = optionsOf(block).map((option, position) => {
    const { way, target, index } = branches.find((exit) => exit.options.includes(option.id)) ?? {};
    return { key: `option:${position}`, way, target, index, option };
  });
  const onward = { key: "default", way: "default", target: block.defaultOutput };
  const hasOnward = block.defaultOutput || !endsHere(block);
  return [...options, ...branches.filter((exit) => !exit.options.length), ...(hasOnward ? [onward] : [])];
}

export function exitsOfStart(definition) {
  const globals = listOf(definition.globalConditions).map((branch, index) => {
    const path = ["globalConditions", index, "blockId"];
    return { key: `global:${index}`, way: `global:${index}`, target: branch.blockId, branch, path };
  });
  return [
    { key: "onboarding", way: "onboarding", target: definition.onboardingBlockId, path: ["onboardingBlockId"] },
    ...globals,
    {
      key: "exception",
      way: "exception",
      target: definition.defaultExceptionBlockId,
      path: ["defaultExceptionBlockId"],
    },
  ];
}

export function changeBlocks(definition, change) {
  return { ...definition, blocks: definition.blocks.map(change) };
}

/** Leads an exit to `target`, or nowhere if that is undefined. */
export function connect(definition, from, key, target) {
  if (from === START) return setIn(definition, exitsOfStart(definition).find((exit) => exit.key === key).path, target);
  return changeBlocks(definition, (block) => (block.id === from ? lead(block, key, target) : block));
}

function lead(block, key, target) {
  const { option, index } = exitsOf(block).find((exit) => exit.key === key);
  if (key === "default") return setIn(block, ["defaultOutput"], target);
  if (!option) return setIn(block, ["outputConditions", index, "blockId"], target);
  const branches = [...listOf(block.outputConditions)];
  const own = target ? [{ conditions: [{ comparison: "equals", values: [option.id] }], blockId: target }] : [];
  if (index === undefined) branches.unshift(...own);
  else branches.splice(index, 1, ...own, ...withValues(branches[index], (id) => (id === option.id ? [] : [id])));
  return setIn(block, ["outputConditions"], branches.length ? branches : undefined);
}

function withValues(branch, change) {
  const values = branch.conditions[0].values.flatMap(change);
  return values.length ? [setIn(branch, ["conditions", 0, "values"], values)] : [];
}

/** After an edit to a block, keeps each option's connection with it: through a new id, and out when it is removed. */
export function followOptions(before, after) {
  const [was, now] = [before, after].map((block) => optionsOf(block).map((option) => option.id));
  const [gone, fresh] = [was.filter((id) => !now.includes(id)), now.filter((id) => !was.includes(id))];
  if (!gone.length || before.outputConditions !== after.outputConditions || !after.outputConditions) return after;
  const change = (id) => (gone.includes(id) ? fresh.slice(0, 1) : [id]);
  const follow = (branch) => (optionsTested(branch, before).length ? withValues(branch, change) : [branch]);
  return { ...after, outputConditions: listOf(after.outputConditions).flatMap(follow) };
}

/** `renamed` maps ids to new ones, or to undefined. */
function retargetBlock(block, renamed) {
  const exits = exitsOf(block).filter((exit) => renamed.has(exit.target));
  // Last first, since a branch that goes away shifts those after it.
  return exits.reduceRight((changed, { key, target }) => lead(changed, key, renamed.get(target)), block);
}

function retarget(definition, renamed) {
  const exits = exitsOfStart(definition).filter((exit) => renamed.has(exit.target));
  const started = exits.reduce((changed, exit) => setIn(changed, exit.path, renamed.get(exit.target)), definition);
  return changeBlocks(started, (block) => retargetBlock(block, renamed));
}

export function removeBlocks(definition, ids) {
  const blocks = definition.blocks.filter((block) => !ids.includes(block.id));
  return retarget({ ...definition, blocks }, new Map(ids.map((id) => [id, undefined])));
}

export function renameBlock(definition, from, to) {
  const renamed = changeBlocks(definition, (block) => (block.id === from ? { ...block, id: to } : block));
  return retarget(renamed, new Map([[from, to]]));
}

/** Copies that lead to each other as their originals do. */
export function copiesOf(definition, ids) {
  const taken = definition.blocks.map((block) => block.id);
  const renamed = new Map(ids.map((id) => [id, taken[taken.push(freeId(id, taken)) - 1]]));
  return definition.blocks
    .filter((block) => renamed.has(block.id))
    .map((block) => {
      const position = { x: block.position.x + 40, y: block.position.y + 40 };
      return { ...retargetBlock(block, renamed), id: renamed.get(block.id), position };
    });
}
