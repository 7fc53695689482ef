"use strict";

function append(parent, name, attributes, text) {
  const isSvg = name === "svg" || name === "rect";
  const child = isSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  Object.entries(attributes).forEach(([key, value]) => child.setAttribute(key, value));
  child.textContent = text ?? "";
  return parent.appendChild(child);
}

// Draws words of 64 bits: a Bloom filter's line, or a piece of each Ribbon column. A phone gets two rows a word.
function drawBits(box) {
  const isBloom = box.dataset.kind === "BLOOM";
  const words = box.dataset.words.split(" ").map((word) => word.split(":"));
  const perRow = box.clientWidth < 560 ? 32 : 64;
  const wordHeight = (64 / perRow) * 10 + (isBloom ? 0 : 4);
  const viewBox = `-1 -1 ${perRow * 10 + 2} ${words.length * wordHeight + 2}`;
  const svg = append(box, "svg", { viewBox, "aria-hidden": true });
  words.forEach(([bits, probed, passes], word) => {
    for (let bit = 0n; bit < 64n; bit++) {
      const isSet = (BigInt("0x" + bits) >> bit) & 1n;
      const isProbed = (BigInt("0x" + probed) >> bit) & 1n;
      const agrees = isBloom ? isSet : passes === "true";
      const classes = [isSet ? "set" : "", isProbed ? `probed ${agrees ? "found" : "costly"}` : ""];
      const [x, y] = [(Number(bit) % perRow) * 10, word * wordHeight + Math.floor(Number(bit) / perRow) * 10];
      const place = { x: x + 1, y: y + 1, width: 8, height: 8, rx: 1.5 };
      append(svg, "rect", { ...place, class: classes.join(" ") });
    }
  });
  const key = isBloom
    ? "The 512 bits of the filter that this key uses; grey ones are set. Those that it probes are blue if set, and hollow orange if clear."
    : "One band for each test. The bits that it combines are blue if the key passed, and orange if it failed.";
  append(box, "p", {}, key);
}

// Returns the ways to move through this lookup.
function addStepping(lookup) {
  const steps = [...lookup.querySelectorAll("li")];
  const controls = append(lookup, "div", { class: "controls" });
  lookup.querySelector("ol").before(controls);
  const previous = append(controls, "button", { type: "button" }, "← Previous");
  const next = append(controls, "button", { type: "button" }, "Next →");
  const position = append(controls, "output", {});
  let current = 0;

  function show(wanted) {
    current = Math.max(0, Math.min(steps.length - 1, wanted));
    steps.forEach((step, index) => {
      step.classList.toggle("current", index === current);
      step.querySelector("button").setAttribute("aria-expanded", index === current);
      step.querySelector(".detail").hidden = index !== current;
    });
    const bits = steps[current].querySelector(".bits:empty");
    if (bits) drawBits(bits);
    previous.setAttribute("aria-disabled", current === 0);
    next.setAttribute("aria-disabled", current === steps.length - 1);
    position.textContent = `Step ${current + 1} of ${steps.length}`;
  }

  function goTo(wanted) {
    show(wanted);
    steps[current].scrollIntoView({ block: "nearest" });
  }

  const move = (by) => goTo(current + by);
  previous.onclick = () => move(-1);
  next.onclick = () => move(1);
  steps.forEach((step, index) => (step.querySelector("button").onclick = () => goTo(index)));
  return { lookup, move, restart: () => show(0) };
}

const tabs = [...document.querySelectorAll(".tabs button")];

const steppers = tabs.map((tab) => addStepping(document.getElementById(tab.dataset.shows)));

function choose(chosen) {
  tabs.forEach((tab, index) => {
    tab.setAttribute("aria-pressed", index === chosen);
    steppers[index].lookup.hidden = index !== chosen;
    steppers[index].restart();
  });
}

tabs.forEach((tab, index) => (tab.onclick = () => choose(index)));
choose(0);

// The browser keeps its own shortcuts, and a wide table its scrolling.
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.closest(".scroll");
  if (by && !isTaken) steppers.find((stepper) => !stepper.lookup.hidden)?.move(by);
};
