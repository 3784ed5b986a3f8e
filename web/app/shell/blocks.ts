// The people whom the viewer has blocked. The server stops their messages and reminders; the app hides what they write.
import { Value, type User } from "parley-client";
import { useSyncExternalStore } from "react";
import { parley } from "../api/parley";
import { BlockedUsersDocument, SetUserBlockedDocument } from "../gql";

const maxLoaded = 1000;

export const blockedUsers = new Value<User[]>([]);

export async function loadBlockedUsers(): Promise<void> {
  const users: User[] = [];
  for (let after: string | null = ""; after !== null && users.length < maxLoaded;) {
    const page: Awaited<ReturnType<typeof readPage>> = await readPage(after);
    users.push(...(page?.nodes ?? []));
    after = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  }
  blockedUsers.set(users);
}

async function readPage(after: string) {
  return (await parley.request(BlockedUsersDocument, { after })).viewer?.blockedUsers;
}

export async function setBlocked(user: User, blocked: boolean): Promise<void> {
  await parley.request(SetUserBlockedDocument, { userId: user.id, blocked });
  const others = blockedUsers.state.filter(({ id }) => id !== user.id);
  blockedUsers.set(blocked ? [user, ...others] : others);
}

export function useIsBlocked(userId: string | undefined): boolean {
  return useSyncExternalStore(blockedUsers.subscribe, () => blockedUsers.state.some(({ id }) => id === userId));
}
