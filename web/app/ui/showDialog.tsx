import { Value } from "parley-client";
import { useStore } from "parley-client/react";
import { Fragment, type ReactNode } from "react";

export interface DialogProps {
  onClose: () => void;
}

const open = new Value<{ key: number; element: ReactNode }[]>([]);
let opened = 0;

/** Opens a dialog that belongs to the page, so that it stays when the message that it is about leaves the screen. */
export function showDialog(render: (props: DialogProps) => ReactNode): void {
  const key = opened++;
  const onClose = () => open.set(open.state.filter((dialog) => dialog.key !== key));
  open.set([...open.state, { key, element: render({ onClose }) }]);
}

addEventListener("popstate", () => open.set([]));

export function Dialogs() {
  return useStore(open).map(({ key, element }) => <Fragment key={key}>{element}</Fragment>);
}
