import { api } from "../../flowai/api.js";
import { store } from "./store.js";

const joined = (parts) => parts.map(encodeURIComponent).join("/");

export const routerUrl = (...parts) => `/api/routers/${joined([store.router.id, ...parts])}`;
export const flowUrl = (...parts) => `/api/flows/${joined([store.flow.id, ...parts])}`;

export async function everyPage(url) {
  const page = await api("GET", url);
  return page.next ? [...page.results, ...(await everyPage(page.next))] : page.results;
}

/** Of overlapping calls only the last gives its answer. The others never do. */
export function latestOnly() {
  let calls = 0;
  return async (request) => {
    const mine = ++calls;
    await request.catch(() => {});
    return mine === calls ? request : new Promise(() => {});
  };
}
