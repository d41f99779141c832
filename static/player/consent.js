// Nobody consents on a device that cannot run the study.

import { suits } from "./device.js";

if (!suits(JSON.parse(document.forms[0].dataset.device ?? ""))) {
  for (const part of document.querySelectorAll("#suitable, #unsuitable, #leave"))
    part.toggleAttribute("hidden");
}
