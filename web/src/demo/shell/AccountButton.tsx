import { Braces, Check, ChevronDown, Eye, KeyRound } from "lucide-react";
import { useState } from "react";
import { sampleUsers, switchAccount } from "../api/session";
import { Avatar } from "../ui/Avatar";
import { FormDialog } from "../ui/FormDialog";
import { Menu } from "../ui/Menu";
import { useViewer } from "./viewer";

export function AccountButton() {
  const user = useViewer()?.user ?? null;
  const name = user?.name ?? "Guest";
  const [asksForToken, setAsksForToken] = useState(false);
  return (
    <div className="account">
      <Menu
        label={`${name}: switch user`}
        button={
          <>
            <Avatar user={user} /> <bdi>{name}</bdi> <ChevronDown />
          </>
        }
      >
        {sampleUsers.map((sample) => (
          <button key={sample.id} onClick={() => switchAccount({ sampleUserId: sample.id })}>
            <Avatar user={sample} />
            <span className="summary">
              <strong>{sample.name}</strong> <small>{sample.about}</small>
            </span>
            {sample.id === user?.id && <Check />}
          </button>
        ))}
        <button onClick={() => switchAccount({})}>
          <Eye /> Browse as a guest
        </button>
        <button onClick={() => setAsksForToken(true)}>
          <KeyRound /> Sign in with a token
        </button>
        <a href="/">
          <Braces /> Explore the API
        </a>
      </Menu>
      {asksForToken && <TokenDialog onClose={() => setAsksForToken(false)} />}
    </div>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  return (
    <FormDialog
      title="Sign in with a token"
      action="Sign in"
      onSubmit={({ token }) => switchAccount({ token: token?.trim() })}
      onClose={onClose}
    >
      <label>
        Token <input name="token" required autoComplete="off" pattern="\s*[\w.\-]+\s*" />
      </label>
      <p className="muted">
        To make one, run <code>parley token --user ann --name Ann</code>
      </p>
    </FormDialog>
  );
}
