// A site on another origin that has the widgets in its pages.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { test as base } from "./fixtures";

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

/**
 * A port for a server whose settings must name its own address. A connection stays open on it, so that the system
 * gives the port to nobody who asks for any free one. A server that asks for it by number still gets it.
 */
async function reservePort() {
  const server = createTcpServer();
  const port = await listen(server);
  const holder = connect(port, "127.0.0.1");
  await once(server, "connection");
  server.close();
  return { port, release: () => holder.end() };
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  parleyUrl: async ({}, use) => {
    const { port, release } = await reservePort();
    await use(`http://127.0.0.1:${port}`);
    release();
  },

  /** It serves `files` by their paths, under the policy that docs/widgets.md gives and nothing wider. */
  site: async ({ parleyUrl }, use) => {
    const files = new Map();
    const policy = `default-src 'none'; script-src 'self' ${parleyUrl}; style-src 'self'; img-src 'self' ${parleyUrl};
      connect-src ${parleyUrl} ${parleyUrl.replace("http", "ws")}; require-trusted-types-for 'script'; trusted-types parley`;
    const server = createServer((request, response) => {
      const path = request.url.split("?")[0];
      const type = { js: "text/javascript", css: "text/css" }[path.split(".").at(-1)] ?? "text/html";
      response.writeHead(200, {
        "Content-Type": `${type}; charset=utf-8`,
        "Content-Security-Policy": policy.replace(/\s+/g, " "),
      });
      response.end(files.get(path));
    });
    const url = `http://127.0.0.1:${await listen(server)}`;

    /** Adds a page, and gives its address. */
    function page(path, body, { lang = "en", head = "", script = "", css = "" } = {}) {
      files.set(`${path}.js`, script).set(`${path}.css`, css);
      files.set(
        path,
        `<!doctype html><html lang="${lang}"><title>A page</title><meta name="viewport" content="width=device-width">
        <link rel="stylesheet" href="${path}.css"><script src="${path}.js"></script>
        <script src="${parleyUrl}/embed.js" async></script>${head}<main>${body}</main>`,
      );
      return url + path;
    }

    await use({ url, files, page });
    server.close();
    server.closeAllConnections();
  },

  origins: ({ parleyUrl, site }, use) => use([parleyUrl, site.url]),

  signIn: ["visitor", { option: true }],

  flags: ({ parleyUrl, site, signIn }, use) =>
    use([
      `--addr=${new URL(parleyUrl).host}`,
      `--allowed-origins=${site.url}`,
      `--post-key-prefixes=${site.url}/`,
      ...(signIn ? [`--sign-in=${signIn}`] : []),
    ]),

  /** Opens an address in a new window: as a guest, or as a user of the site's own login. */
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- The server must be running.
  visit: ({ newWindow, server }, use) =>
    use(async (url, jwt, options) => {
      const page = await newWindow(options);
      if (jwt) await page.addInitScript((jwt) => (window.parleyConfig = { token: () => jwt }), jwt);
      await page.goto(url);
      return page;
    }),
});

/** The script of a page whose site has its own login. The login is a value that all the tabs share, as a cookie is. */
export const ownLogin = `var parleyConfig = {
  token() {
    if (sessionStorage.fails) throw delete sessionStorage.fails;
    return localStorage.login;
  },
  signIn: () => location.assign("/login"),
};`;

/** Changes the user of `ownLogin`. With no token it logs out. */
export const logIn = (page, jwt = "") =>
  page.evaluate((jwt) => {
    localStorage.login = jwt;
    dispatchEvent(new Event("parley:token"));
  }, jwt);

export const texts = (page) => page.locator("parley-comments article .body");

export const comment = (page, text) =>
  page.getByRole("article").filter({ has: page.locator(".body", { hasText: text }) });
