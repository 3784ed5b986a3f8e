export type PostName = { key: string } | { url: string };

/** The post that an element's attributes name, or else that of a link or of this page. */
export function postNameOf(element: Element): PostName {
  const key = element.getAttribute("key");
  if (key) return { key };
  const link = element.closest("a")?.href;
  const canonical = document.querySelector<HTMLLinkElement>("link[rel=canonical]")?.href;
  return {
    url: new URL(element.getAttribute("url") || link || canonical || location.href, document.baseURI).href.split(
      "#",
    )[0]!,
  };
}

const linkPrefix = "#parley-";

export const linkTo = (replyId: string) => linkPrefix + replyId;

/** The comment that the page's address links to. */
export function linkedId(): string | undefined {
  return location.hash.startsWith(linkPrefix) ? location.hash.slice(linkPrefix.length) : undefined;
}
