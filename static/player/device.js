// What the participant is using.

const PHONE_SIDE_PX = 500;

export function describeDevice() {
  const { width, height } = screen;
  const handheld = Math.min(width, height) < PHONE_SIDE_PX ? "phone" : "tablet";
  return {
    kind: matchMedia("(pointer: coarse)").matches ? handheld : "computer",
    browser: navigator.userAgent.slice(0, 500),
    width: Math.round(width),
    height: Math.round(height),
    automated: Boolean(navigator.webdriver),
  };
}

/** @param {{kinds: string[], least_width: number, least_height: number}} required */
export function suits(required) {
  const { kind, width, height } = describeDevice();
  return (
    "AudioContext" in window &&
    CSS.supports("container-type: size") &&
    required.kinds.includes(kind) &&
    Math.max(width, height) >= required.least_width &&
    Math.min(width, height) >= required.least_height
  );
}
