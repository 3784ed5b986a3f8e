import type { Readable } from "parley-client";
import { useStore } from "parley-client/react";

/** How often to read a list that no subscription follows. */
export const pollMs = 5000;

const maxKept = 12;
const kept = new Map<string, unknown>();

/** A list that is kept for a while after its screen closes, so that going back shows the same items at once. */
export function useKeptList<List extends Readable<unknown>>(name: string, create: () => List): [List["state"], List] {
  const list = keep(name, create);
  return [useStore(list), list];
}

function keep<List>(name: string, create: () => List): List {
  const list = (kept.get(name) as List | undefined) ?? create();
  kept.delete(name);
  kept.set(name, list);
  if (kept.size > maxKept) kept.delete(kept.keys().next().value!);
  return list;
}
