// A moderator's decisions wait a few seconds before they are sent, because a deletion cannot be taken back.
import { deleteMessage, Value } from "parley-client";
import { explain } from "../api/errors";
import { parley } from "../api/parley";
import { ApproveMessageDocument, type ReviewItemFragment } from "../gql";
import { toast } from "../ui/toast";

const undoMs = 5000;

export type Verdict = "approve" | "delete";

export interface Decision {
  item: ReviewItemFragment;
  verdict: Verdict;
  /** Once it is being sent, it is too late to undo. */
  isFinal: boolean;
  timer: ReturnType<typeof setTimeout>;
  onSent: () => Promise<unknown>;
}

/** Oldest first. They outlive the screen that they were made on. */
export const decisions = new Value<Decision[]>([]);

addEventListener("pagehide", () => decisions.state.forEach(({ item }) => void send(item.id)));

const find = (id: string) => decisions.state.find(({ item }) => item.id === id);
const forget = (id: string) => decisions.set(decisions.state.filter(({ item }) => item.id !== id));

export function decide(item: ReviewItemFragment, verdict: Verdict, onSent: Decision["onSent"]): void {
  if (find(item.id)) return;
  const timer = setTimeout(() => void send(item.id), undoMs);
  decisions.set([...decisions.state, { item, verdict, isFinal: false, timer, onSent }]);
}

export function undo(id: string): void {
  const decision = find(id);
  if (!decision || decision.isFinal) return;
  clearTimeout(decision.timer);
  forget(id);
}

async function send(id: string): Promise<void> {
  const decision = find(id);
  if (!decision || decision.isFinal) return;
  decisions.set(decisions.state.map((each) => (each === decision ? { ...each, isFinal: true } : each)));
  const { message } = decision.item;
  try {
    if (decision.verdict === "delete") await deleteMessage(parley, message.id);
    else await parley.request(ApproveMessageDocument, { input: { messageId: message.id, version: message.version } });
  } catch (error) {
    toast(explain(error));
  }
  await decision.onSent();
  forget(id);
}
