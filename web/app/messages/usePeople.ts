import type { Mention } from "parley-client";
import { useState } from "react";
import { sampleUsers } from "../api/session";

const maxRemembered = 20;

export interface People {
  /** Whom a name in the text may mean, the likeliest first. */
  all: Mention[];
  /** Keeps someone who was chosen, also when their messages leave the screen or another has their name. */
  remember: (person: Mention) => void;
}

export function usePeople(nearby: Mention[] | undefined): People {
  const [chosen, setChosen] = useState<Mention[]>([]);
  const everyone = nearby ? [...chosen, ...nearby, ...sampleUsers] : [];
  return {
    all: [...new Map(everyone.map((person) => [person.id, person])).values()],
    remember: (person) => setChosen([person, ...chosen].slice(0, maxRemembered)),
  };
}

/** The authors of some messages, the latest first. */
export function authorsOf(messages: { author: Mention | null }[]): Mention[] {
  return messages.flatMap(({ author }) => author ?? []).reverse();
}
