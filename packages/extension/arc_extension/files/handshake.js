// @ts-nocheck
// Each side proves that it has the token, without sending it. A proof names the role and the
// port, so it can be neither sent back to its maker nor passed on to another server.

import { bundle } from "./bundle.js";

const HANDSHAKE_MS = 10_000;
const WRONG_TOKEN = 4001;
const OTHER_BUILD = 4002;

export class NotPaired extends Error {
  /** @param {"wrong-token" | "outdated" | "stranger"} state */
  constructor(state) {
    super(state);
    this.state = state;
  }
}

/** @param {string} text */
const bytes = (text) => new TextEncoder().encode(text);

/** @param {ArrayBuffer | Uint8Array} buffer */
const hex = (buffer) =>
  Array.from(new Uint8Array(buffer), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} text */
const unhex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));

/** @param {WebSocket} socket @returns {Promise<object>} */
const nextMessage = (socket) =>
  new Promise((resolve, reject) => {
    if (socket.readyState === WebSocket.CLOSED) reject(new NotPaired("stranger"));
    socket.onmessage = ({ data }) => resolve(data);
    socket.onclose = ({ code }) => {
      const known = { [WRONG_TOKEN]: "wrong-token", [OTHER_BUILD]: "outdated" };
      reject(new NotPaired(known[code] ?? "stranger"));
    };
  }).then(JSON.parse);

/**
 * @param {number} port
 * @param {string} token
 * @param {{profile: string, name: string, brand: string}} identity
 * @returns {Promise<{socket: WebSocket, label: string}>} the server sends nothing until `ready`
 */
export async function pair(port, token, identity) {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytes(token), hmac, false, ["sign", "verify"]);
  const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
  const deadline = setTimeout(() => socket.close(), HANDSHAKE_MS);
  try {
    const theirs = (await nextMessage(socket)).nonce;
    if (!/^[\da-f]{64}$/.test(theirs)) throw new NotPaired("stranger");
    const nonce = hex(crypto.getRandomValues(new Uint8Array(32)));
    const statement = (role) => bytes(["arc-control", role, port, theirs, nonce].join("|"));
    const proof = hex(await crypto.subtle.sign(hmac, key, statement("extension")));
    socket.send(JSON.stringify({ nonce, proof, ...identity, build: bundle.build }));
    const welcome = await nextMessage(socket);
    const answer = unhex(welcome.proof);
    const genuine = await crypto.subtle.verify(hmac, key, answer, statement("server"));
    if (!genuine || socket.readyState !== WebSocket.OPEN) throw new NotPaired("stranger");
    socket.onmessage = socket.onclose = null;
    return { socket, label: String(welcome.label).slice(0, 40) };
  } catch (error) {
    socket.close();
    throw error instanceof NotPaired ? error : new NotPaired("stranger");
  } finally {
    clearTimeout(deadline);
  }
}
