import "graphiql/setup-workers/vite";
import "graphiql/style.css";
import "./page.css";

import { GraphiQL } from "graphiql";
import { createRoot } from "react-dom/client";
import { fetchSampleUsers } from "../app/server";
import { exampleTabs } from "./examples";
import { transport } from "./transport";

const [user, otherUser] = await fetchSampleUsers();
const headers = user && JSON.stringify({ Authorization: `Bearer ${user.token}` }, null, 2);

createRoot(document.getElementById("root")!).render(
  <GraphiQL
    transport={transport}
    defaultTabs={await exampleTabs(otherUser?.id)}
    defaultHeaders={headers}
    defaultEditorToolsVisibility="variables"
    // Sample tokens and IDs mean nothing to the next server on this port, so they last only as long as the tab.
    storage={user ? sessionStorage : localStorage}
    shouldPersistHeaders={Boolean(user)}
    brand={
      <span className="brand">
        Parley <a href="/demo">Open the demo app</a>
      </span>
    }
  />,
);
