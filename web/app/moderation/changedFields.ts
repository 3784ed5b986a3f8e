/** What a moderator changed in a form. Sending the rest too would undo what another has changed since it opened. */
export function changedFields<Fields extends object>(shown: Fields, submitted: Fields): Partial<Fields> {
  const entries = Object.entries(submitted).filter(([name, value]) => value !== shown[name as keyof Fields]);
  return Object.fromEntries(entries) as Partial<Fields>;
}
