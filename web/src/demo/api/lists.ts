// Parley's connections in Apollo's cache: pages are joined by a field policy, and events add and remove nodes.
import type { ApolloCache, FieldPolicy, Reference, StoreObject } from "@apollo/client";

interface CachedList {
  nodes?: readonly Reference[];
  eventCursor?: string;
}

/** `keyArgs` are the arguments that make a different list, rather than another page of the same one. */
export function paged(...keyArgs: string[]): FieldPolicy<CachedList> {
  return {
    keyArgs,
    merge(existing, page, { args }) {
      if (!existing || !(args?.after ?? args?.before)) return page;
      const nodes = args?.after ? union(existing.nodes, page.nodes) : union(page.nodes, existing.nodes);
      // The subscription stays where it is: a later cursor would skip changes to the earlier pages.
      return { ...page, nodes, eventCursor: existing.eventCursor };
    },
  };
}

/** A connection field of a cached object, or of Query. `matches` picks among its variants by their stored arguments. */
export interface List {
  owner?: StoreObject;
  field: string;
  matches?: (storeFieldName: string) => boolean;
}

export function prepend(cache: ApolloCache, list: List, node: StoreObject) {
  change(cache, list, (nodes) => union([referenceTo(cache, node)], nodes));
}

export function append(cache: ApolloCache, list: List, node: StoreObject) {
  change(cache, list, (nodes) => union(nodes, [referenceTo(cache, node)]));
}

function change(
  cache: ApolloCache,
  { owner, field, matches }: List,
  edit: (nodes: CachedList["nodes"]) => Reference[],
) {
  cache.modify({
    id: owner ? cache.identify(owner) : "ROOT_QUERY",
    fields: {
      [field]: (stored, { storeFieldName }) => {
        const list = stored as CachedList;
        return list.nodes && (matches?.(storeFieldName) ?? true) ? { ...list, nodes: edit(list.nodes) } : list;
      },
    },
  });
}

function referenceTo(cache: ApolloCache, node: StoreObject): Reference {
  return { __ref: cache.identify(node)! };
}

/** A page and an event can both bring the same node. It keeps its first position. */
function union(first: CachedList["nodes"] = [], second: CachedList["nodes"] = []): Reference[] {
  return [...new Map([...first, ...second].map((node) => [node.__ref, node])).values()];
}
