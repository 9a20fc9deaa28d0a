// A WebSocket to the arena that reconnects by itself until it is closed.
//
// Wi-Fi often stops passing traffic without closing anything, and a browser takes minutes to notice.
// So the socket sends a ping every second, and gives up on a connection that has gone quiet.

const FIRST_WAIT = 250; // milliseconds before reconnecting
const LONGEST_WAIT = 2000;
const PING_EVERY = 1000;
// Silence is counted in pings and not in seconds, since a hidden tab's timers run seldom.
const MOST_UNANSWERED = 3;

export class Socket {
  #socket = null;
  #retry = null;
  #pinging = null;
  #unanswered = 0;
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
    clearInterval(this.#pinging);
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
  }

  #connect() {
    const socket = (this.#socket = new WebSocket(this.url));
    this.#unanswered = -MOST_UNANSWERED; // opening a connection may take twice as long
    this.#pinging = setInterval(() => this.#ping(), PING_EVERY);
    socket.onopen = () => this.handlers.opened?.();
    socket.onclose = () => this.#reconnect();
    socket.onmessage = (event) => {
      const { alias, data } = JSON.parse(event.data);
      this.#unanswered = 0;
      if (alias === "pong") this.#wait = FIRST_WAIT;
      else this.handlers[alias]?.(data);
    };
  }

  #ping() {
    if (this.#unanswered++ < MOST_UNANSWERED) this.send("ping");
    else this.#reconnect();
  }

  #reconnect() {
    this.close();
    // The random part keeps a room of pages from all coming back at one instant.
    this.#retry = setTimeout(() => this.#connect(), this.#wait * (1 + Math.random() / 2));
    this.#wait = Math.min(this.#wait * 2, LONGEST_WAIT);
    this.handlers.dropped?.();
  }
}
