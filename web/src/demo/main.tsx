import "@fontsource-variable/inter";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/messages.css";
import "./styles/rooms.css";

import { ApolloProvider } from "@apollo/client/react";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { apollo } from "./api/apollo";
import { App } from "./shell/App";

createRoot(document.getElementById("root")!).render(
  <ApolloProvider client={apollo}>
    <Router base="/demo">
      <App />
    </Router>
  </ApolloProvider>,
);
