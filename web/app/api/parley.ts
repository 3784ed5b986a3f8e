import { createParleyClient } from "parley-client";
import { renewed } from "../../signin/tokens";
import { socketUrl } from "../server";
import { currentToken, renewToken, replaceToken, subject } from "./session";

let isLeaving = false;
addEventListener("pagehide", () => (isLeaving = true));
addEventListener("pageshow", () => (isLeaving = false));

export const parley = createParleyClient({
  url: socketUrl,
  lazy: false, // An open socket keeps the user online, and shows at once when the server is lost.
  token: ({ refused }) => (refused ? renewToken() : currentToken()),
  storage: localStorage,
  storageKey: `parley.user.${subject}`,
  // A moderator's last decisions are sent as the page closes.
  fetch: (url, init) => fetch(url, { ...init, keepalive: isLeaving }),
});

const token = currentToken();
if (token) void renewed(parley, token).then(replaceToken);
