function messagesIn(body) {
  if (typeof body === "string") return [body];
  if (body?.detail) return [body.detail];
  return Object.values(body ?? {}).flatMap(messagesIn);
}

export class ApiError extends Error {
  constructor(status, body) {
    super(messagesIn(body).join(" ") || gettext("The server did not answer. Try again in a moment."));
    Object.assign(this, { status, body, code: body?.code });
  }
}

/** Calls FlowAI's API as the signed-in user. `body` is JSON data or a FormData. Throws an ApiError. */
export async function api(method, path, body) {
  const headers = { "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content };
  if (body !== undefined && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(path, { method, headers, body }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok) throw new ApiError(response?.status ?? 0, answer);
  return answer;
}
