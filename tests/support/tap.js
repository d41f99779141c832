// Injected ahead of a page's own scripts. Notes what the browser renders, whatever the page asked for.

{
  const [sounds, paints, stamps, clicks] = [[], [], [], []];
  const inputs = new WeakMap();
  const connect = AudioNode.prototype.connect;
  window.tapped = { sounds, paints, stamps, clicks };
  addEventListener(
    "click",
    ({ target, timeStamp }) => target.closest(".tile") && clicks.push(timeStamp),
    true,
  );

  window.AudioContext = class extends AudioContext {
    constructor(...options) {
      super(...options);
      const input = new GainNode(this);
      inputs.set(this.destination, input);
      const worklet = URL.createObjectURL(new Blob([tapWorklet], { type: "text/javascript" }));
      window.tapReady = this.audioWorklet.addModule(worklet).then(() => {
        const tap = new AudioWorkletNode(this, "tap");
        tap.port.onmessage = ({ data }) => sounds.push(data);
        connect.call(input, tap);
        connect.call(tap, this.destination);
      });
      const stamp = this.getOutputTimestamp.bind(this);
      setInterval(() => {
        const { contextTime, performanceTime } = stamp();
        if (contextTime) stamps.push([contextTime * 1000, performanceTime]);
      }, 40);
    }
  };

  AudioNode.prototype.connect = function (target, ...rest) {
    if (inputs.has(target)) connect.call(this, inputs.get(target));
    return connect.call(this, target, ...rest);
  };

  // Element Timing tells when the compositor presented the first frame that holds a marked picture.
  let [showing, shown] = [-1, ""];
  new MutationObserver(() => {
    const pictures = [...document.querySelectorAll(".tile img")];
    const addresses = pictures.map((picture) => picture.src).join();
    if (!addresses || addresses === shown) return;
    [showing, shown] = [showing + 1, addresses];
    for (const picture of pictures) picture.setAttribute("elementtiming", showing);
  }).observe(document, { childList: true, subtree: true });
  const painted = new WeakSet();
  new PerformanceObserver((entries) => {
    for (const { identifier, renderTime, element } of entries.getEntries()) {
      // A picture that stays for the next question is reported again.
      if (!painted.has(element)) paints.push([Number(identifier), renderTime]);
      if (element) painted.add(element);
    }
  }).observe({ type: "element" });
}
