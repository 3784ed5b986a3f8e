import type { ParleyClient } from "parley-client";

const renewAfterMs = 24 * 60 * 60_000;

function claimsOf(jwt: string | undefined): { sub?: string | number; iat?: number } {
  try {
    return { ...(JSON.parse(atob(jwt!.split(".")[1]!.replaceAll("-", "+").replaceAll("_", "/"))) as object) };
  } catch {
    return {}; // The server will refuse it.
  }
}

/** Empty for a guest. It stays the same when a user signs in again with a new token. */
export function subjectOf(jwt: string | undefined): string {
  return String(claimsOf(jwt).sub ?? "");
}

/** A fresh token in place of one of Parley's own that is over a day old. Any other stays as it is. */
export async function renewed(client: ParleyClient, jwt: string): Promise<string> {
  if (client.now() - (claimsOf(jwt).iat ?? Infinity) * 1000 < renewAfterMs) return jwt;
  const answer = client.request<{ renewToken: { token: string | null } }>("mutation { renewToken { token } }");
  return answer.then(
    ({ renewToken }) => renewToken.token ?? jwt,
    () => jwt,
  );
}
