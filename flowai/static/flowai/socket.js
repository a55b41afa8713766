const LONGEST_WAIT_MS = 10_000;
const REFUSED = 4403;

/** A JSON WebSocket that reconnects by itself. `onOpen` runs each time, and is the place to catch up. */
export function connect(path, { onOpen, onFrame, onClose }) {
  let socket;
  let failures = 0;

  function open() {
    socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")));
    socket.onopen = () => onOpen?.();
    socket.onmessage = (event) => {
      failures = 0;
      onFrame(JSON.parse(event.data));
    };
    socket.onclose = (event) => {
      onClose?.(event.code === REFUSED);
      if (event.code === REFUSED) return;
      setTimeout(open, Math.min(500 * 2 ** failures++, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2));
    };
  }

  open();
  return {
    send(frame) {
      if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
    },
  };
}
