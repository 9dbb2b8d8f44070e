import { scramble } from '../core/random.ts';

const FIRST_SLOTS = 1024;
/** Two words of key and one of value. */
const WIDTH = 3;

function mix(seed: number, factor: number, text: string): number {
  let hash = seed ^ text.length;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), factor);
    hash ^= hash >>> 15;
  }
  return scramble(hash);
}

/**
 * Remembers pairs of texts by a 64-bit hash, in a tenth of the memory of a Map. Among ten million pairs, the chance
 * that any two are confused is 3 in a million.
 */
export class Fingerprints {
  #slots = new Uint32Array(FIRST_SLOTS * WIDTH);
  #size = 0;

  /** Gives the value that the pair has already, or else stores `value`, a 32-bit number. */
  claim(first: string, second: string, value = 0): number | undefined {
    // An empty slot starts with 0.
    const high = mix(mix(1, 0x9e3779b1, first), 0x9e3779b1, second) || 1;
    const low = mix(mix(2, 0x85ebca6b, first), 0x85ebca6b, second);
    const at = this.#find(high, low);
    if (this.#slots[at] !== 0) return this.#slots[at + 2];
    this.#put(at, high, low, value);
    if (++this.#size * WIDTH > this.#slots.length * 0.75) this.#grow();
    return undefined;
  }

  #find(high: number, low: number): number {
    const slots = this.#slots;
    let at = (low % (slots.length / WIDTH)) * WIDTH;
    while (slots[at] !== 0 && (slots[at] !== high || slots[at + 1] !== low)) at = (at + WIDTH) % slots.length;
    return at;
  }

  #put(at: number, high: number, low: number, value: number): void {
    this.#slots[at] = high;
    this.#slots[at + 1] = low;
    this.#slots[at + 2] = value;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += WIDTH) {
      const [high = 0, low = 0, value = 0] = [old[at], old[at + 1], old[at + 2]];
      if (high !== 0) this.#put(this.#find(high, low), high, low, value);
    }
  }
}
