/** A value that changes, and that says when. It fits React's useSyncExternalStore, and is a Svelte store as it is. */
export interface Readable<State> {
  /** Never changed in place, so a new value is a new object. */
  readonly state: State;
  /** Calls the listener now and after every change, until the returned function is called. */
  readonly subscribe: (listener: (state: State) => void) => () => void;
}

export class Store<State> implements Readable<State> {
  #state: State;
  #listeners = new Set<{ listener: (state: State) => void }>();
  #stop: (() => void) | undefined;

  constructor(state: State) {
    this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  readonly subscribe = (listener: (state: State) => void): (() => void) => {
    const entry = { listener };
    if (this.#listeners.add(entry).size === 1) this.#stop = this.start?.();
    listener(this.#state);
    return () => {
      if (this.#listeners.delete(entry) && !this.isWatched) this.#stop?.();
    };
  };

  /** Begins the work that keeps the state current, for the first listener. What it returns is called after the last. */
  protected start?(): () => void;

  protected get isWatched(): boolean {
    return this.#listeners.size > 0;
  }

  protected set(state: State): void {
    if (state === this.#state) return;
    this.#state = state;
    for (const { listener } of [...this.#listeners]) listener(this.#state);
  }
}

/** A store that its holder sets. */
export class Value<State> extends Store<State> {
  override set(state: State): void {
    super.set(state);
  }
}
