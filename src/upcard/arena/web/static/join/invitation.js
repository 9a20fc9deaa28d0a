// The panel that tells a room where to go: the page's address, its QR code and the bots' port.

import { fromTemplate, setVariables, write } from "../support/dom.js";
import { measurerFor } from "../support/fit.js";

const LOOPBACK = /^(127\.|localhost$|::1$)/;

/** Where bots connect, as in 192.168.1.20:8000. An IPv6 address takes brackets. */
export const botAddress = ({ host, port }) => `${host.includes(":") ? `[${host}]` : host}:${port}`;

export class Invitation {
  constructor(parent) {
    this.parts = fromTemplate("invitation");
    parent.append(this.parts.root);
  }

  show(arena) {
    const { parts } = this;
    write(parts.page, arena.url.replace(/^http:\/\/|\/$/g, ""));
    setVariables(parts.root, { "address-ems": measurerFor(parts.page)(parts.page.textContent) });
    write(parts.bots, botAddress(arena));
    parts.code.src = `/qr.svg?${arena.run}`; // a restarted server may have another address
    parts.loopback.hidden = !LOOPBACK.test(arena.host);
  }
}
