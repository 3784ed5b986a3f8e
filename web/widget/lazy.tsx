import type { FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useTexts } from "./hooks";

/** A component that is loaded when it is first shown, for what most readers never open. */
export function lazy<Props extends object>(
  load: () => Promise<FunctionComponent<Props>>,
  { isQuiet = false } = {},
): FunctionComponent<Props> {
  return function Lazy(props) {
    const t = useTexts();
    const [{ Loaded, hasFailed }, setState] = useState<{ Loaded?: FunctionComponent<Props>; hasFailed?: boolean }>({});
    useEffect(
      () =>
        void load().then(
          (Loaded) => setState({ Loaded }),
          () => setState({ hasFailed: true }),
        ),
      [],
    );
    if (Loaded) return <Loaded {...props} />;
    return isQuiet ? null : <p role="status">{t(hasFailed ? "reload" : "loading")}</p>;
  };
}
