import { findUsers, type Mention } from "parley-client";
import { useEffect, useMemo, useState } from "react";
import { useUi } from "../context";
import { untilNobodyMatches } from "./nameSearch";

const typingPauseMs = 150;

export function distinct(people: Mention[]): Mention[] {
  return [...new Map(people.map((person) => [person.id, person])).values()];
}

/** Whom the server finds by the start of a name. The last answer stays until the next comes. */
export function useFoundUsers(namePrefix: string, placeId?: string): { users: Mention[]; isLate: boolean } {
  const { client, viewer } = useUi();
  const [found, setFound] = useState<{ users: Mention[]; namePrefix?: string }>({ users: [] });
  const canAsk = Boolean(viewer && namePrefix);
  const search = useMemo(() => untilNobodyMatches((prefix) => findUsers(client, prefix, placeId)), [client, placeId]);
  useEffect(() => {
    if (!canAsk) return;
    let isWanted = true;
    async function find() {
      const users = await search(namePrefix).catch(() => []);
      if (isWanted) setFound({ users, namePrefix });
    }
    const timer = setTimeout(() => void find(), typingPauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [search, canAsk, namePrefix]);
  return { users: found.users, isLate: canAsk && found.namePrefix !== namePrefix };
}
