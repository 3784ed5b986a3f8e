// A conversation as a thread lists it, and how events change it.
import { replyFields, type Reply, type Revision } from "./messages.js";

const freshAnswers = 2;
// New answers join the others rather than push them out, so that nothing vanishes under the reader.
const maxAnswers = 20;

export interface ConversationPreview {
  id: string;
  /** It stays, as deleted, while any answer does. */
  root: Reply;
  answers: {
    /** The newest, oldest first. */
    nodes: Reply[];
    totalCount: number;
    /** `nodes` and `totalCount` take in every event up to here. */
    eventCursor: string;
  };
}

export const previewFields = `id root { ${replyFields} }
  answers: replies(last: ${freshAnswers}, includeRoot: false) { eventCursor totalCount nodes { ${replyFields} } }`;

export function previewOf(root: Reply, eventCursor: string): ConversationPreview {
  return { id: root.conversation.id, root, answers: { nodes: [], totalCount: 0, eventCursor } };
}

export function withAnswer(preview: ConversationPreview, answer: Reply, eventCursor: string): ConversationPreview {
  const { id, answers } = preview;
  if (id !== answer.conversation.id || eventCursor <= answers.eventCursor) return preview;
  const nodes = answer.isDeleted ? answers.nodes : [...answers.nodes, answer].slice(-maxAnswers);
  return { ...preview, answers: { nodes, totalCount: answers.totalCount + 1, eventCursor } };
}

export function withFewerAnswers(
  preview: ConversationPreview,
  count: number,
  eventCursor: string,
): ConversationPreview {
  const { answers } = preview;
  if (count === 0 || eventCursor <= answers.eventCursor) return preview;
  return { ...preview, answers: { ...answers, totalCount: answers.totalCount - count, eventCursor } };
}

export function revised(preview: ConversationPreview, revise: Revision): ConversationPreview {
  const root = revise(preview.root);
  const nodes = preview.answers.nodes.map(revise);
  if (root === preview.root && nodes.every((node, i) => node === preview.answers.nodes[i])) return preview;
  return { ...preview, root, answers: { ...preview.answers, nodes: nodes.filter(({ isDeleted }) => !isDeleted) } };
}

export function lacksAnswers({ answers }: ConversationPreview): boolean {
  return answers.nodes.length < Math.min(freshAnswers, answers.totalCount);
}
