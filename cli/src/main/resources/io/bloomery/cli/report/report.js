"use strict";

function append(parent, name, attributes, text) {
  const isSvg = ["svg", "rect", "path"].includes(name);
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
  const perRow = box.closest("ol").clientWidth < 560 ? 32 : 64;
  const wordHeight = (64 / perRow) * 10 + (isBloom ? 0 : 4);
  const viewBox = `-1 -1 ${perRow * 10 + 2} ${words.length * wordHeight + 2}`;
  box.replaceChildren();
  const svg = append(box, "svg", { viewBox, "aria-hidden": true });
  // The squares that are not picked make two paths, which keeps a lookup of many steps light.
  const squares = { clear: "", set: "" };
  words.forEach(([bits, probed, passes], word) => {
    for (let bit = 0; bit < 64; bit++) {
      const has = (hex) => (BigInt("0x" + hex) >> BigInt(bit)) & 1n;
      const value = has(bits) ? "set" : "clear";
      const [x, y] = [(bit % perRow) * 10 + 1, word * wordHeight + Math.floor(bit / perRow) * 10 + 1];
      if (has(probed)) {
        const agrees = isBloom ? has(bits) : passes === "true";
        append(svg, "rect", { x, y, width: 8, height: 8, rx: 1.5, class: `probed ${value} ${agrees ? "agrees" : "good"}` });
      } else {
        squares[value] += `M${x} ${y}h8v8h-8z`;
      }
    }
  });
  Object.entries(squares).forEach(([value, d]) => append(svg, "path", { d, class: value }));

  append(box, "p", {}, isBloom ? "The line, with a square for each bit." : "Each band is 64 bits of one column, with a square for each bit.");
  const legend = append(box, "p", { class: "legend" });
  const [passed, failed] = isBloom ? ["", ""] : [", test passed", ", test failed"];
  const meanings = {
    clear: "0",
    set: "1",
    "probed clear agrees": "picked 0" + passed,
    "probed set agrees": "picked 1" + passed,
    "probed clear good": "picked 0" + failed,
    "probed set good": "picked 1" + failed,
  };
  for (const [classes, meaning] of Object.entries(meanings)) {
    if (svg.querySelector(`[class="${classes}"]`)) {
      const item = append(legend, "span", {});
      append(item, "i", { class: classes });
      item.append(meaning);
    }
  }
}

// Returns the ways to move through this lookup.
//
// A step must not move the buttons. So the list has one height for all steps, and the footer with the answer and the
// buttons either follows it or sticks to the window's bottom edge.
function addStepping(lookup) {
  const list = lookup.querySelector("ol");
  const footer = lookup.querySelector("footer");
  const steps = [...list.children];
  const details = steps.map((step) => step.querySelector(".detail"));
  const controls = append(footer, "div", { class: "controls" });
  const previous = append(controls, "button", { type: "button" }, "← Previous");
  const next = append(controls, "button", { type: "button" }, "Next →");
  const position = append(controls, "output", {});
  const room = () => document.documentElement.clientHeight - footer.offsetHeight;
  let current = 0;

  function show(wanted) {
    current = Math.max(0, Math.min(steps.length - 1, wanted));
    steps.forEach((step, index) => {
      step.classList.toggle("current", index === current);
      step.querySelector("button").setAttribute("aria-expanded", index === current);
      details[index].hidden = index !== current;
    });
    previous.setAttribute("aria-disabled", current === 0);
    next.setAttribute("aria-disabled", current === steps.length - 1);
    position.textContent = `Step ${current + 1} of ${steps.length}`;
    const { offsetTop, offsetHeight } = steps[current];
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  }

  // Makes the list as tall as its tallest step needs, if the window has room for that.
  function fit() {
    list.querySelectorAll(".bits").forEach(drawBits);
    list.style.height = "";
    details.forEach((detail) => (detail.hidden = true));
    const closed = list.offsetHeight;
    details.forEach((detail) => (detail.hidden = false));
    const tallest = Math.max(...details.map((detail) => detail.offsetHeight));
    list.style.height = Math.min(closed + tallest + 2, room()) + "px";
    show(current);
  }

  // A step can lie under the footer only while that sticks, so scrolling down to it leaves the footer in place.
  function goTo(wanted) {
    show(wanted);
    const bottom = Math.min(...[steps[current], list].map((part) => part.getBoundingClientRect().bottom));
    scrollBy(0, Math.max(0, Math.floor(bottom - room())));
  }

  // Keys have no finger to stay under, so they may scroll up too.
  function move(by) {
    goTo(current + by);
    scrollBy(0, Math.min(0, Math.floor(steps[current].getBoundingClientRect().top)));
  }

  function restart() {
    current = 0;
    fit();
  }

  previous.onclick = () => goTo(current - 1);
  next.onclick = () => goTo(current + 1);
  steps.forEach((step, index) => (step.querySelector("button").onclick = () => goTo(index)));
  return { lookup, move, fit, restart };
}

const tabs = [...document.querySelectorAll(".tabs button")];
const steppers = [...document.querySelectorAll(".lookup")].map(addStepping);
const shown = () => steppers.find((stepper) => !stepper.lookup.hidden);

function choose(chosen) {
  tabs.forEach((tab, index) => {
    tab.setAttribute("aria-pressed", index === chosen);
    steppers[index].lookup.hidden = index !== chosen;
  });
  shown()?.restart();
}

tabs.forEach((tab, index) => (tab.onclick = () => choose(index)));
choose(0);
onresize = () => shown()?.fit();

// The browser keeps its own shortcuts, and a wide table its scrolling.
document.onkeydown = (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.target.closest(".scroll");
  if (by && !isTaken) shown()?.move(by);
};
