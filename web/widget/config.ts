import type { Texts } from "./translate";

/** What a page may put in `window.parleyConfig`, before or after embed.js runs. */
export interface Config {
  /** The token of the site's own user, or nothing for a guest. With it, Parley's own sign-in is not offered. */
  token?: (last: { refused: boolean }) => string | null | undefined | Promise<string | null | undefined>;
  /** Opens the site's own login. */
  signIn?: () => void;
  /** By language: other languages, or changes to English and Chinese. */
  texts?: Record<string, Texts>;
}

export const config = (): Config => (globalThis as { parleyConfig?: Config }).parleyConfig ?? {};
