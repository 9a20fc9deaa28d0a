// A WebSocket to the arena that comes back by itself until it is closed.

const FIRST_WAIT = 250; // milliseconds
const LONGEST_WAIT = 3000;

export class Socket {
  #socket = null;
  #retry = null;
  #wait = FIRST_WAIT;

  /** `handlers` has a function for each alias of interest, and `opened` and `dropped`. */
  constructor(path, handlers) {
    this.url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.handlers = handlers;
    this.#connect();
  }

  /** Returns whether the message could be sent. */
  send(alias, data = {}) {
    const open = this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify({ alias, data }));
    return open;
  }

  close() {
    clearTimeout(this.#retry);
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.url));
    socket.onopen = () => this.handlers.opened?.();
    socket.onmessage = (event) => {
      const { alias, data } = JSON.parse(event.data);
      if (alias !== "kicked") this.#wait = FIRST_WAIT;
      this.handlers[alias]?.(data);
    };
    socket.onclose = () => {
      // The jitter keeps a room of pages from all coming back at one instant.
      this.#retry = setTimeout(() => this.#connect(), this.#wait * (1 + Math.random() / 2));
      this.#wait = Math.min(this.#wait * 2, LONGEST_WAIT);
      this.handlers.dropped?.();
    };
  }
}
