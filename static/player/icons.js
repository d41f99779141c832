// Small pictures for buttons and marks. They are drawn here, so that they depend on no font.

const PATHS = {
  tick: "M5 12.5l4.5 4.5L19 7.5",
  cross: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  play: "M9 6l9 6-9 6z",
  pause: "M9 6v12M15 6v12",
  again: "M5.5 9A7 7 0 1 1 5.3 14M5 4.5V9.5h5",
  speaker: "M4 10v4h3l4 4V6l-4 4zM15 9.5a4 4 0 0 1 0 5M18 7a8 8 0 0 1 0 10",
  question: "M8.5 8.5a3.5 3.5 0 1 1 5.5 2.9c-1.3.9-2 1.4-2 3.1M12 18.7v.1",
  clock: "M12 4a8 8 0 1 0 .01 0M12 8v4.5l3 2",
};
const SVG = "http://www.w3.org/2000/svg";

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const [picture, path] = [document.createElementNS(SVG, "svg"), document.createElementNS(SVG, "path")];
  path.setAttribute("d", PATHS[name]);
  picture.setAttribute("class", "icon");
  picture.dataset.icon = name;
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.append(path);
  return picture;
}
