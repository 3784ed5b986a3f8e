import type { User } from "parley-client";

const tints = 8;

export function Avatar({ user }: { user: (Pick<User, "name"> & Partial<User>) | null }) {
  if (user?.avatarUrl?.startsWith("https://")) return <img className="avatar" src={user.avatarUrl} alt="" />;
  const letters = [...(user?.name ?? "")];
  const tint = letters.reduce((sum, letter) => sum + letter.codePointAt(0)!, 0) % tints;
  return <span className={user ? `avatar tint-${tint}` : "avatar"} data-initial={letters[0]} aria-hidden />;
}
