import type { Mention } from "parley-client";

type Search = (namePrefix: string) => Promise<Mention[]>;

/**
 * The words after a mention may be more of the name, or just the rest of the sentence. This gives a search that
 * stops asking once several words have found nobody, for as long as the writer only adds to them.
 */
export function untilNobodyMatches(search: Search): Search {
  let unmatched: string | undefined;
  let lastSearch = Promise.resolve<Mention[]>([]);

  async function searchWords(words: string): Promise<Mention[]> {
    if (unmatched && words.startsWith(unmatched)) return [];
    const users = await search(words);
    if (users.length === 0) unmatched = words;
    return users;
  }

  return (namePrefix) => {
    if (!/\s/.test(namePrefix)) return search(namePrefix);
    // These take turns, because on a slow link the answer that is on its way may make the next request needless.
    const next = () => searchWords(namePrefix);
    lastSearch = lastSearch.then(next, next);
    return lastSearch;
  };
}
