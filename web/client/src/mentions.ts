// The API takes mentions as IDs beside the text. These functions read and write them in the text, as @Name.
import type { Mention } from "./messages.js";

// Chinese, Japanese and Thai run on without spaces, so only other letters can make an @ or a name part of a longer word.
const wordCharacter = String.raw`[^\P{L}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]|[\p{Nd}_]`;
const inWord = `(?:${wordCharacter})`;
const notInAddress = `(?!(?<=${inWord})[@＠]${inWord})`;
const atSign = `${notInAddress}[@＠]`;

const fold = (name: string) => name.normalize("NFKC").toLowerCase();

/** Splits a text into the parts that mention one of these users, in any letter case, and the parts between. */
export function splitMentions(text: string, users: Mention[]): { text: string; user?: Mention }[] {
  const longestFirst = users.filter(({ name }) => name).sort((a, b) => b.name.length - a.name.length);
  if (longestFirst.length === 0) return [{ text }];
  const names = longestFirst.map(({ name }) => name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  const mention = new RegExp(`(${atSign}(?:${names})(?!(?<=${inWord})${inWord}))`, "iu");
  return text.split(mention).map((part, i) => {
    const name = part.slice(1);
    const user =
      i % 2
        ? (users.find((each) => each.name === name) ?? users.find((each) => fold(each.name) === fold(name)))
        : undefined;
    return { text: part, user };
  });
}

/** The IDs of those among `users` whom the text mentions. Of two with one name, the first is meant. */
export function mentionedIds(text: string, users: Mention[]): string[] {
  return [...new Set(splitMentions(text, users).flatMap(({ user }) => user?.id ?? []))];
}

/** The first word after each @ that names none of these users. A script without spaces gives one character. */
export function unknownMentions(text: string, users: Mention[]): string[] {
  const start = new RegExp(`${atSign}(${inWord}{1,40}|\\p{L})`, "gu");
  const rest = splitMentions(text, users).filter(({ user }) => !user);
  return [...new Set(rest.flatMap(({ text }) => [...text.matchAll(start)].map((match) => match[1]!)))];
}

/** The start of a name, if the text ends in the middle of a mention. */
export function partialMention(text: string): string | undefined {
  return new RegExp(`${atSign}([^\\s@＠]{0,40})$`, "u").exec(text)?.[1];
}

/** Those whose names start with this, in any letter case. */
export function completeMention<Person extends Mention>(prefix: string, users: Person[]): Person[] {
  return users.filter(({ name }) => fold(name).startsWith(fold(prefix)));
}
