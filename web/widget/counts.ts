import { en, zh } from "./languages/counts.json";
import { postNameOf, type PostName } from "./page";
import { translator } from "./translate";

const maxPerRequest = 100;

type Found = ({ replies: { totalCount: number } } | null)[];

const query = `query Counts($urls: [String!]!, $keys: [String!]!) {
  byUrl: postsByUrl(urls: $urls) { ...Count }
  byKey: postsByKey(keys: $keys) { ...Count }
}
fragment Count on Post { replies(first: 0) { totalCount } }`;

const waiting = new Map<Element, PostName>();

/** Puts a post's count in an element. Those that are asked for together share a request. */
export function showCount(server: string, element: Element, name: PostName): void {
  if (waiting.size === 0) setTimeout(() => readWaiting(server));
  waiting.set(element, name);
}

function readWaiting(server: string): void {
  const all = [...waiting];
  waiting.clear();
  // On a failure each element keeps the text that the page gave it.
  while (all.length > 0) read(server, all.splice(0, maxPerRequest)).catch(console.error);
}

async function read(server: string, wanted: [Element, PostName][]): Promise<void> {
  const urls = wanted.flatMap(([, name]) => ("url" in name ? name.url : []));
  const keys = wanted.flatMap(([, name]) => ("key" in name ? name.key : []));
  const response = await fetch(`${server}/graphql`, {
    method: "POST",
    credentials: "omit",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query, variables: { urls, keys } }),
  });
  const { data } = (await response.json()) as { data: { byUrl: Found; byKey: Found } };
  for (const [element, name] of wanted) {
    write(element, ("url" in name ? data.byUrl : data.byKey).shift()?.replies.totalCount ?? 0);
  }
}

/** Keeps the counts of a post in step with its comments on the same page. */
export function updateCounts(name: PostName, count: number | undefined): void {
  for (const element of document.querySelectorAll("parley-count")) {
    if (count !== undefined && JSON.stringify(postNameOf(element)) === JSON.stringify(name)) write(element, count);
  }
}

function write(element: Element, count: number): void {
  const t = translator(element, { en, zh });
  element.textContent = element.hasAttribute("number-only") ? count.toLocaleString(t.locale) : t("count", { count });
}
