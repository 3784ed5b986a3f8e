import type { SubmitEvent } from "react";
import { attempt } from "../api/errors";
import { parley } from "../api/parley";
import { useQuery } from "../api/useQuery";
import { RulesDocument, SetRulesDocument, type RulesFragment, type SpaceFragment } from "../gql";
import { t } from "../language/t";
import { changedFields } from "../moderation/changedFields";
import { useModerated } from "../shell/viewer";
import { Pending } from "../ui/states";
import { BlockedWords } from "./BlockedWords";
import { useOwns } from "./places";

const noLimit = -1;

/** What holds a new message in a space, or on the whole site. */
export function Rules({ space }: { space?: SpaceFragment }) {
  const spaceId = space?.id;
  const query = useQuery(RulesDocument, { spaceId });
  const canChange = [useOwns(space), useModerated().site].includes(true);
  const rules = query.data?.rules;
  if (!rules) return <Pending state={query} onRetry={query.refresh} />;
  return (
    <>
      <Holds spaceId={spaceId} rules={rules} canChange={canChange} onChanged={query.refresh} />
      <BlockedWords spaceId={spaceId} words={rules.blockedWords} canChange={canChange} onChanged={query.refresh} />
    </>
  );
}

interface HoldsProps {
  spaceId?: string;
  rules: RulesFragment;
  canChange: boolean;
  onChanged: () => void;
}

function Holds({ spaceId, rules: { requiresApproval, holdsNewcomers, maxLinks }, canChange, onChanged }: HoldsProps) {
  const shown = { requiresApproval, holdsNewcomers, maxLinks: maxLinks ?? noLimit };

  function save(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const changed = changedFields(shown, {
      requiresApproval: form.has("requiresApproval"),
      holdsNewcomers: form.has("holdsNewcomers"),
      maxLinks: Number(form.get("maxLinks") || noLimit),
    });
    attempt(parley.request(SetRulesDocument, { input: { spaceId, ...changed } }).then(onChanged), t("Saved."));
  }

  // Each field starts again when its rule changes, so that the form never differs from `shown` by itself.
  return (
    <form className="card fields" onSubmit={save}>
      <label className="check">
        <input
          key={String(requiresApproval)}
          name="requiresApproval"
          type="checkbox"
          defaultChecked={requiresApproval}
          disabled={!canChange}
        />
        {t("Hold new messages for approval")}
      </label>
      <label className="check">
        <input
          key={String(holdsNewcomers)}
          name="holdsNewcomers"
          type="checkbox"
          defaultChecked={holdsNewcomers}
          disabled={!canChange}
        />
        {t("Hold a newcomer's messages until one is approved")}
      </label>
      <label>
        {t("Hold a message with more links than this. Empty is no limit.")}
        <input
          key={maxLinks}
          name="maxLinks"
          type="number"
          min={0}
          max={1000}
          defaultValue={maxLinks ?? ""}
          disabled={!canChange}
        />
      </label>
      {canChange ? (
        <button className="primary">{t("Save")}</button>
      ) : (
        <p className="muted">{t("Only its owners can change the rules.")}</p>
      )}
    </form>
  );
}
