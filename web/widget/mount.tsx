// What /embed.js loads. Each reader gets only the widgets and the language of their page.
import { render, type ComponentChildren } from "preact";
import { Comments } from "./comments/Comments";
import { TextsContext, useSession } from "./hooks";
import counts from "./languages/counts.json";
import en from "./languages/en.json";
import { lazy } from "./lazy";
import { linkedId, postNameOf } from "./page";
import { startSession } from "./session";
import css from "./styles.css?inline";
import { languageOf, translator, type Texts } from "./translate";

// A constructed sheet needs no leave from the page's content security policy.
const styles = new CSSStyleSheet();
styles.replaceSync(css);

/** Shows a widget as its element and the page now are, or stops one that has left the page. */
export async function mount(server: string, root: ShadowRoot): Promise<void> {
  const { host } = root;
  const [widget, texts] = await Promise.all([widgetFor(host), textsFor(host), startSession(server)]);
  if (!root.adoptedStyleSheets.includes(styles)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
  render(
    host.isConnected && <TextsContext.Provider value={translator(host, texts)}>{widget}</TextsContext.Provider>,
    root,
  );
}

async function textsFor(host: Element): Promise<Record<string, Texts>> {
  const zh: Record<keyof typeof en, string> | undefined = languageOf(host).startsWith("zh")
    ? (await import("./languages/zh.json")).default
    : undefined;
  return { en: { ...en, ...counts.en }, zh: { ...zh, ...counts.zh } };
}

const Bell = lazy(async () => (await import("./Bell")).Bell, { isQuiet: true });

function UsersBell() {
  return useSession().viewer ? <Bell /> : null;
}

async function widgetFor(host: Element): Promise<ComponentChildren> {
  if (host.localName === "parley-bell") return <UsersBell />;
  if (host.localName === "parley-room") {
    const { Room } = await import("./Room");
    const [id, roomKey] = [host.getAttribute("room-id"), host.getAttribute("key")];
    return <Room key={id ?? roomKey} id={id} roomKey={roomKey} isOverlay={host.hasAttribute("overlay")} />;
  }
  const name = postNameOf(host);
  return (
    <Comments key={JSON.stringify(name)} name={name} linkedId={linkedId()} firstOrder={host.getAttribute("order")} />
  );
}
