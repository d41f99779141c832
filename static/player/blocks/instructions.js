import { Form } from "../forms.js";
import { prose } from "../screen.js";

/** @param {import("../block.js").Block<{html: string}>} block */
export async function play(block) {
  const { rt_ms } = await new Form("instructions", [prose(block.view.html)]).submitted();
  block.record(0, { rt_ms });
}
