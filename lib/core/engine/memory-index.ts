import { bucketOf, type Listing, type Ordering } from '../selection/listing.ts';
import type { Walk, WalkStart } from '../selection/source.ts';

/** One pool in one order. Putting, moving and removing a level take the same time however many there are. */
export class MemoryIndex {
  readonly #ordering: Ordering;
  readonly #buckets = new Map<number, Listing[]>();
  /** The buckets that hold a level, in rising order. */
  readonly #occupied: number[] = [];
  readonly #slots = new Map<string, { bucket: number; index: number }>();
  #all: readonly Listing[] | undefined;

  constructor(ordering: Ordering) {
    this.#ordering = ordering;
  }

  get size(): number {
    return this.#slots.size;
  }

  all(): readonly Listing[] {
    this.#all ??= ([] as Listing[]).concat(...this.#buckets.values());
    return this.#all;
  }

  put(listing: Listing): void {
    this.remove(listing.id);
    const bucket = bucketOf(this.#ordering, listing);
    let listings = this.#buckets.get(bucket);
    if (!listings) {
      listings = [];
      this.#buckets.set(bucket, listings);
      this.#occupied.splice(this.#countBelow(bucket), 0, bucket);
    }
    // Joining at a place drawn from the hash keeps the bucket shuffled, so that a page of it is a fair sample.
    const index = listing.hash % (listings.length + 1);
    const displaced = listings[index];
    if (displaced) this.#seat(displaced, listings, bucket, listings.length);
    this.#seat(listing, listings, bucket, index);
  }

  remove(id: string): void {
    this.#all = undefined;
    const slot = this.#slots.get(id);
    const listings = slot && this.#buckets.get(slot.bucket);
    if (!slot || !listings) return;
    this.#slots.delete(id);
    const last = listings.pop();
    if (last && last.id !== id) this.#seat(last, listings, slot.bucket, slot.index);
    if (listings.length === 0) {
      this.#buckets.delete(slot.bucket);
      this.#occupied.splice(this.#countBelow(slot.bucket), 1);
    }
  }

  walk(start: WalkStart): Walk {
    const steps = this.#steps(start);
    return (size) => {
      const listings: Listing[] = [];
      for (;;) {
        const { value, done } = steps.next();
        if (done) return { listings, reached: undefined };
        if (listings.push(value) === size) return { listings, reached: bucketOf(this.#ordering, value) };
      }
    };
  }

  *#steps({ bucket: first, direction, offset, whole }: WalkStart): Generator<Listing, void> {
    let position = direction === 1 ? this.#countBelow(first) : this.#countBelow(first + 1) - 1;
    for (let bucket = this.#occupied[position]; bucket !== undefined; bucket = this.#occupied[position]) {
      const listings = this.#buckets.get(bucket) ?? [];
      const { length } = listings;
      const split = Math.floor(offset * length);
      const entry = direction === 1 ? split : split - 1;
      // The first bucket is shared with the walk that goes the other way.
      const share = direction === 1 ? length - split : split;
      for (let taken = 0; taken < (bucket === first && !whole ? share : length); taken++) {
        yield listings[(entry + direction * taken + length) % length] as Listing;
      }
      position += direction;
    }
  }

  #seat(listing: Listing, listings: Listing[], bucket: number, index: number): void {
    listings[index] = listing;
    this.#slots.set(listing.id, { bucket, index });
  }

  #countBelow(bucket: number): number {
    const index = this.#occupied.findIndex((occupied) => occupied >= bucket);
    return index === -1 ? this.#occupied.length : index;
  }
}
