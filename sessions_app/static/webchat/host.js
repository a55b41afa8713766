// Where the chat stands: on its own page, or in the widget on another site, which then keeps the visitor's id.

function ownPage(visitorKey) {
  return {
    credentials: { visitor: localStorage.getItem(visitorKey) },
    tell(message) {
      if (message.type === "visitor") localStorage.setItem(visitorKey, message.visitor);
    },
  };
}

function widget(onOpened) {
  return new Promise((resolve) => {
    // The page's frame-ancestors policy has already decided which sites can be the parent.
    addEventListener("message", ({ source, origin, data }) => {
      if (source !== parent) return;
      const tell = (message) => parent.postMessage(message, origin);
      if (data?.type === "credentials") resolve({ credentials: data.credentials, tell });
      if (data?.type === "opened") onOpened();
    });
    parent.postMessage({ type: "ready" }, "*");
  });
}

/** Resolves to the visitor's `credentials`, and to `tell`, which takes what the host should know. */
export async function meetHost(channel, onOpened) {
  return document.documentElement.matches(".widget") ? widget(onOpened) : ownPage(`flowai.visitor.${channel}`);
}
