// Who this tab is signed in as. Your app would ask its own backend for a token here.
import { fetchSampleUsers } from "../../server";

/** A sample user's ID, a pasted token, or neither for a guest. */
export interface Account {
  sampleUserId?: string;
  token?: string;
}

const storageKey = "parley.account";

export const sampleUsers = await fetchSampleUsers();

// Each tab has its own sessionStorage, so two users can sit side by side.
const saved = sessionStorage.getItem(storageKey);
const account = saved ? (JSON.parse(saved) as Account) : { sampleUserId: sampleUsers[0]?.id };

let token = account.token ?? sampleUsers.find(({ id }) => id === account.sampleUserId)?.token;

export function currentToken(): string | undefined {
  return token;
}

export async function renewToken(): Promise<string | undefined> {
  if (account.sampleUserId) {
    token = (await fetchSampleUsers()).find(({ id }) => id === account.sampleUserId)?.token;
  }
  return token;
}

/** Loading the page again leaves nothing of the last user in any cache or socket. */
export function switchAccount(next: Account) {
  sessionStorage.setItem(storageKey, JSON.stringify(next));
  location.reload();
}
