// /embed.js. It defines the elements, and loads the rest only for one that the reader is near.
import { showCount } from "./counts";
import type { mount } from "./mount";
import { linkedId, postNameOf } from "./page";

declare const WIDGETS_PATH: string;

const server = new URL(".", (document.currentScript as HTMLScriptElement).src).href.slice(0, -1);

// No event tells of a single-page app's navigation in every browser, nor of a new canonical link or language.
const checkEveryMs = 250;
const retryMs = 5000;

/** Calls `update` whenever anything that the element's content depends on has changed. */
abstract class Widget extends HTMLElement {
  #seen = "";
  #timer: ReturnType<typeof setInterval> | undefined;

  protected abstract update(): void;

  connectedCallback() {
    const check = () => {
      const own = [...this.attributes].map(({ name, value }) => name + value);
      const now = JSON.stringify([own, location.hash, this.closest("[lang]")?.getAttribute("lang"), postNameOf(this)]);
      if (now !== this.#seen) this.update();
      this.#seen = now;
    };
    this.#timer = setInterval(check, checkEveryMs);
    // The head may not have been parsed as far as the canonical link, nor the page as far as its other counts.
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", check, { once: true });
    else check();
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
    this.#seen = "";
  }
}

class Count extends Widget {
  protected update() {
    showCount(server, this, postNameOf(this));
  }
}

// These keep their room before there is anything to show.
const hostStyles = new CSSStyleSheet();
hostStyles.replaceSync(`:host { display: block; min-height: 20rem }
:host(parley-room) { height: 28rem; min-height: 0 }
:host(parley-bell) { display: inline-block; width: 2.25em; height: 2.25em; min-height: 0; vertical-align: middle }
:host([hidden]) { display: none }`);

let loading: Promise<{ mount: typeof mount }> | undefined;
let failures = 0;

function load() {
  // A browser remembers that an import has failed, by its address.
  const url = `${server}/${WIDGETS_PATH}${failures ? `?attempt=${failures}` : ""}`;
  return (loading ??= (import(/* @vite-ignore */ url) as Promise<{ mount: typeof mount }>).catch((error) => {
    failures++;
    loading = undefined;
    throw error;
  }));
}

class Mounted extends Widget {
  readonly #root = Object.assign(this.attachShadow({ mode: "open" }), { adoptedStyleSheets: [hostStyles] });
  #isWanted = false;
  readonly #nearness = new IntersectionObserver(
    (entries) => entries.some((each) => each.isIntersecting) && this.#render(),
    { rootMargin: "800px" },
  );

  protected update() {
    if (this.#isWanted || linkedId()) this.#render();
    else this.#nearness.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.#nearness.disconnect();
    if (this.#isWanted) this.#render();
  }

  #render() {
    this.#isWanted = true;
    this.#nearness.disconnect();
    load()
      .then((widgets) => widgets.mount(server, this.#root))
      .catch(() => setTimeout(() => this.isConnected && this.#render(), retryMs));
  }
}

// A page may have the script twice.
if (!customElements.get("parley-count")) {
  customElements.define("parley-count", Count);
  for (const name of ["comments", "room", "bell"]) customElements.define(`parley-${name}`, class extends Mounted {});
}
