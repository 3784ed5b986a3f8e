// The app is written in English. Each text is also the key of its translation, so the compiler finds any that lack one.
import { zh } from "./zh";

export type Language = "en" | "zh";
export type Text = keyof typeof zh;

const storageKey = "parley.language";
const chosen = localStorage.getItem(storageKey) ?? navigator.language;

export const language: Language = chosen.startsWith("zh") ? "zh" : "en";

/** For dates and numbers: the browser's own region, unless another language was chosen. */
export const locale = navigator.language.startsWith(language) ? navigator.language : language;

export function switchLanguage(next: Language): void {
  localStorage.setItem(storageKey, next);
  location.reload();
}

/** Fills in each {name}. A text with a | has the form for a `count` of one, and then the form for any other. */
export function t(text: Text, values: Record<string, string | number> = {}): string {
  const forms = (language === "zh" ? zh[text] : text).split("|");
  const form = values.count === 1 ? forms[0]! : forms.at(-1)!;
  return form.replace(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(locale) ?? "");
}
