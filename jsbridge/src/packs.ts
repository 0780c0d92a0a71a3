// The module holds no provider packs. It asks for each by file name, and the host supplies it.

import { EngineError } from "./error.js";
import { type Bytes, decodeReply, encodeCall, type Transport } from "./protocol.js";

/** Gives the bytes of a pack, such as "hashicorp-aws-6.58.0.pack". If it fails, the engine plans without that pack. */
export type PackLoader = (name: string) => Promise<Uint8Array | ArrayBuffer>;

/** Where provider packs come from: a folder that holds them, a function that loads one, or `false` for none. */
export type PackSource = string | URL | PackLoader | false;

/** Encodes the call that supplies packs. Empty bytes say that the host cannot get that pack. */
export async function encodePacks(names: string[], load: (name: string) => Promise<Uint8Array>): Promise<Bytes> {
  const packs = await Promise.all(names.map(async (name) => [name, await load(name)] as const));
  return encodeCall({ op: "packs", packs: Object.fromEntries(packs) });
}

/** Wraps a transport, so that a call that asks for packs is given them and is sent again. */
export class PackSupplier implements Transport {
  readonly #transport: Transport;
  readonly #loader: PackLoader;
  /** Packs by name, so that an instance that replaces another needs no new download. */
  readonly #loaded = new Map<string, Promise<Uint8Array>>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(transport: Transport, loader: PackLoader) {
    this.#transport = transport;
    this.#loader = loader;
  }

  send(message: Bytes, signal?: AbortSignal): Promise<Bytes> {
    const reply = this.#last.then(() => this.#converse(message, signal));
    this.#last = reply.catch(() => {});
    return reply;
  }

  close(): void {
    this.#loaded.clear();
    this.#transport.close();
  }

  async #converse(message: Bytes, signal?: AbortSignal): Promise<Bytes> {
    const supplied = new Set<string>();
    for (;;) {
      // The transport may take the buffer that it is given, and the message may be needed again.
      const reply = await this.#transport.send(message.slice(), signal);
      const { packs } = decodeReply(reply);
      if (!packs) return reply;
      for (const name of packs) {
        if (supplied.has(name)) throw new EngineError("internal", `the engine did not take the pack ${name}`);
        supplied.add(name);
      }
      const supply = encodePacks(packs, (name) => this.#load(name));
      // The reply is an error for a damaged pack, which the engine treats as one that could not be loaded.
      await this.#transport.send(await unlessAborted(supply, signal), signal);
    }
  }

  #load(name: string): Promise<Uint8Array> {
    const pack =
      this.#loaded.get(name) ??
      Promise.resolve(name)
        .then(this.#loader)
        .then((bytes) => new Uint8Array(bytes))
        .catch(() => {
          this.#loaded.delete(name);
          return new Uint8Array();
        });
    this.#loaded.set(name, pack);
    return pack;
  }
}

/** Stops waiting when the signal aborts. The work goes on, since the next call is likely to need the same packs. */
function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}
