// Where the pages find the server that serves them.

export const httpUrl = "/graphql";
export const socketUrl = location.origin.replace(/^http/, "ws") + httpUrl;

export interface SampleUser {
  id: string;
  name: string;
  about: { en: string; zh: string };
  token: string;
}

/** The users to sign in as. There are none unless the server runs with --demo. */
export async function fetchSampleUsers(): Promise<SampleUser[]> {
  const response = await fetch("/demo/users").catch(() => undefined);
  return response?.ok ? ((await response.json()) as SampleUser[]) : [];
}
