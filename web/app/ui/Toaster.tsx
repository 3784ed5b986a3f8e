import { useStore } from "parley-client/react";
import { currentToast } from "./toast";

export function Toaster() {
  const text = useStore(currentToast);
  // Only a popover can show above an open dialog.
  return (
    <div role="status">
      {text && (
        <p key={text} className="toast" popover="manual" ref={(element) => element?.showPopover()}>
          {text}
        </p>
      )}
    </div>
  );
}
