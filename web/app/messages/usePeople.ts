import { findUsers, type Mention } from "parley-client";
import { useEffect, useState } from "react";
import { parley } from "../api/parley";

const maxChosen = 20;
const typingPauseMs = 150;

export interface People {
  /** Whom a name in the text may mean, the likeliest first. */
  all: Mention[];
  /** Keeps someone who was chosen, also when their messages leave the screen or another has their name. */
  remember: (person: Mention) => void;
}

export function usePeople(nearby: Mention[] | undefined): People | undefined {
  const [chosen, setChosen] = useState<Mention[]>([]);
  return (
    nearby && {
      all: distinct([...chosen, ...nearby]),
      remember: (person) => setChosen([person, ...chosen].slice(0, maxChosen)),
    }
  );
}

/** Whom the server finds by the start of a name. The last answer stays until the next comes. */
export function useFoundUsers(namePrefix: string | undefined, placeId?: string): Mention[] {
  const [found, setFound] = useState<Mention[]>([]);
  useEffect(() => {
    if (!namePrefix) return;
    let isWanted = true;
    const find = () =>
      void findUsers(parley, namePrefix, placeId).then(
        (users) => isWanted && setFound(users),
        () => undefined,
      );
    const timer = setTimeout(find, typingPauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [namePrefix, placeId]);
  return found;
}

export function distinct(people: Mention[]): Mention[] {
  return [...new Map(people.map((person) => [person.id, person])).values()];
}

/** The authors of some messages, the latest first. */
export function authorsOf(messages: { author: Mention | null }[]): Mention[] {
  return messages.flatMap(({ author }) => author ?? []).reverse();
}
