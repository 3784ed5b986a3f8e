import { UserRoundPlus, Users, X } from "lucide-react";
import { LiveList, type Mention } from "parley-client";
import { useStore } from "parley-client/react";
import { useMemo, useState } from "react";
import { attempt } from "../api/errors";
import { pollMs } from "../api/lists";
import { parley } from "../api/parley";
import { useQuery } from "../api/useQuery";
import {
  MembersDocument,
  SetMembersDocument,
  UserBySubjectDocument,
  type SetMembersInput,
  type SpaceFragment,
  type SpaceRole,
} from "../gql";
import { t } from "../language/t";
import { distinct, useFoundUsers } from "../messages/usePeople";
import { UserLink } from "../shell/UserLink";
import { Avatar } from "../ui/Avatar";
import { FormDialog } from "../ui/FormDialog";
import { Items } from "../ui/Items";
import { showDialog } from "../ui/showDialog";
import { useOwns } from "./places";

export const roleNames: Record<SpaceRole, string> = {
  MEMBER: t("Member"),
  MODERATOR: t("Moderator"),
  OWNER: t("Owner"),
};

export function Members({ space }: { space: SpaceFragment }) {
  const { id } = space;
  const canChange = useOwns(space);
  const members = useMemo(
    () =>
      new LiveList({
        pollMs,
        pageSize: 50,
        read: async (page) => (await parley.request(MembersDocument, { id, ...page })).space?.members,
      }),
    [id],
  );
  const { items } = useStore(members);
  const change = (input: Omit<SetMembersInput, "spaceId">) =>
    parley.request(SetMembersDocument, { input: { spaceId: id, ...input } }).then(members.refresh);

  const remove = (user: Mention) =>
    showDialog((dialog) => (
      <FormDialog
        {...dialog}
        title={t("Remove {name}", { name: user.name })}
        action={t("Remove")}
        isDestructive
        onSubmit={() => change({ removeUserIds: [user.id] })}
      >
        <p>{t("What they wrote stays.")}</p>
      </FormDialog>
    ));

  return (
    <>
      {canChange && <Candidates onAdd={(userId) => attempt(change({ members: [{ userId }] }))} />}
      <Items list={members} icon={Users} whenEmpty={t("It has no members yet.")}>
        <ul className="card rows members" aria-label={t("Members")}>
          {items.map(({ id, user, role }) => (
            <li key={id} className="row" data-id={id}>
              <Avatar user={user} />
              <span className="summary">
                <UserLink user={user} />
              </span>
              <select
                aria-label={t("Role of {name}", { name: user.name })}
                value={role}
                disabled={!canChange}
                onChange={({ target }) =>
                  attempt(change({ members: [{ userId: user.id, role: target.value as SpaceRole }] }))
                }
              >
                {Object.entries(roleNames).map(([value, name]) => (
                  <option key={value} value={value}>
                    {name}
                  </option>
                ))}
              </select>
              {canChange && (
                <button
                  className="icon"
                  aria-label={t("Remove {name}", { name: user.name })}
                  onClick={() => remove(user)}
                >
                  <X />
                </button>
              )}
            </li>
          ))}
        </ul>
      </Items>
    </>
  );
}

function Candidates({ onAdd }: { onAdd: (userId: string) => void }) {
  const [typed, setTyped] = useState("");
  const text = typed.trim();
  return (
    <div className="card fields">
      <label>
        {t("Add someone, by their name or their ID on your site")}
        <input type="search" value={typed} maxLength={100} onChange={({ target }) => setTyped(target.value)} />
      </label>
      {text && (
        <Matches
          text={text}
          onAdd={(userId) => {
            onAdd(userId);
            setTyped("");
          }}
        />
      )}
    </div>
  );
}

function Matches({ text, onAdd }: { text: string; onAdd: (userId: string) => void }) {
  const { data } = useQuery(UserBySubjectDocument, { subject: text });
  const users = distinct([...(data?.user ? [data.user] : []), ...useFoundUsers(text)]);
  if (data && users.length === 0) return <p className="muted">{t("Nobody was found.")}</p>;
  return (
    <div className="samples">
      {users.map(({ id, name }) => (
        <button key={id} aria-label={t("Add {name}", { name })} onClick={() => onAdd(id)}>
          <UserRoundPlus /> <bdi>{name}</bdi>
        </button>
      ))}
    </div>
  );
}
