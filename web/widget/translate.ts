import { config } from "./config";

/** A text with a count may have a form for each of its language's plural categories. */
export type Texts = Partial<Record<string, string | Partial<Record<string, string>>>>;

export interface Translator<Name extends string> {
  (name: Name, values?: Record<string, string | number>): string;
  /** For dates and numbers. */
  locale: string;
}

export function languageOf(element: Element): string {
  try {
    return Intl.getCanonicalLocales(
      (element.closest("[lang]")?.getAttribute("lang") || navigator.language).replace("_", "-"),
    )[0]!;
  } catch {
    return "en";
  }
}

/** Translates into the language of the page around an element, and into English where that lacks a text. */
export function translator<Name extends string>(element: Element, builtIn: Record<string, Texts>): Translator<Name> {
  const locale = languageOf(element);
  const plurals = new Intl.PluralRules(locale);
  const languages = [locale, locale.split("-")[0]!, "en"];

  function translate(name: Name, values: Record<string, string | number> = {}): string {
    const forms = languages.map((each) => config().texts?.[each]?.[name] ?? builtIn[each]?.[name]).find(Boolean);
    const text = typeof forms === "object" ? (forms[plurals.select(Number(values.count))] ?? forms.other) : forms;
    return (text ?? "").replace(/\{(\w+)\}/g, (_, key: string) => values[key]?.toLocaleString(locale) ?? "");
  }
  return Object.assign(translate, { locale });
}
