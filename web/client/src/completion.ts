// Completing a mention while it is typed.
import { atSign, fold } from "./mentions.js";
import type { Mention } from "./messages.js";

/** What follows an @ near the end of the text. A name may have spaces, so it may also be a name and some more words. */
export function partialName(text: string): string | undefined {
  return new RegExp(`${atSign}(?!\\s)([^\\n@＠]{0,40})$`, "u").exec(text)?.[1];
}

/** The start of a name, if the text ends in the first word of a mention. */
export function partialMention(text: string): string | undefined {
  const name = partialName(text);
  return name && /\s/.test(name) ? undefined : name;
}

export function hasName(user: Mention, name: string): boolean {
  return fold(user.name) === fold(name);
}

/** Those who have this very name, in any letter case, and then those with a word in their name that starts with it. */
export function completeMention<Person extends Mention>(prefix: string, users: Person[]): Person[] {
  // A space after someone's whole name ends the mention, so that Enter does not turn "@Kay " into "@Kay Lee".
  const words = prefix.trimEnd();
  if (words !== prefix && users.some((user) => hasName(user, words))) return [];

  const matching = users.filter(({ name }) => ` ${fold(name)}`.includes(` ${fold(prefix)}`));
  return matching.sort((a, b) => Number(hasName(b, prefix)) - Number(hasName(a, prefix)));
}
