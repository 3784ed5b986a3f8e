// A body is plain text, and the API takes mentions as IDs. This app writes them as @Name.

export interface Named {
  id: string;
  name: string;
}

/** Splits a body into text and the users it mentions. */
export function splitMentions(body: string, users: Named[]): (string | Named)[] {
  if (users.length === 0) return [body];
  const names = users
    .map(({ name }) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
    .sort((a, b) => b.length - a.length);
  // Chinese runs on without spaces, so only a Latin letter or digit means that this is a longer word.
  const mention = new RegExp(`(?<!\\w)@(${names.join("|")})(?!\\w)`);
  return body.split(mention).map((part, i) => (i % 2 ? users.find(({ name }) => name === part)! : part));
}

export function mentionedIds(body: string, users: Named[]): string[] {
  return [...new Set(splitMentions(body, users).flatMap((part) => (typeof part === "string" ? [] : part.id)))];
}

/** The start of a name, if the text ends in the middle of a mention. */
export function partialMention(text: string): string | undefined {
  return /(?<!\w)@([^\s@]*)$/.exec(text)?.[1];
}
