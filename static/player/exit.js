// An ended run may still have events in storage, from a tab that was offline.

import { forgetStoredEvents, Outbox } from "./outbox.js";

if (document.querySelector("[data-outcome=withdrawn]")) forgetStoredEvents();
else new Outbox(() => {}).emptied();
