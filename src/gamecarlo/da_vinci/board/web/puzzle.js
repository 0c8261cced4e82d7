defineExplorer("gamecarlo-puzzle", 0, function draw(parent, item, index) {
  const puzzle = item.frames[index], percent = (p) => `${Math.round(100 * p)}%`;
  for (const [name, tiles] of puzzle.rows) {
    const row = add(parent, "div", { class: "gamecarlo-row" });
    add(row, "span", { style: "width: 3rem; padding-top: 0.5rem" }, name);
    for (const [colour, value, note] of tiles) {
      const place = add(row, "span", { class: "gamecarlo-slot" });
      add(place, "b", { class: `gamecarlo-${colour}`, title: colour }, value);
      add(place, "small", {}, note);
    }
  }
  const answered = "picked" in puzzle;
  for (const [s, [name, values]] of puzzle.slots.entries()) {
    add(parent, "div", {}, name);
    const row = add(parent, "div", { class: "gamecarlo-row gamecarlo-values" });
    for (const [v, [value, chance]] of values.entries()) {
      const button = add(row, "button", { type: "button", "aria-label": `${name}: ${value}`, ...OWN_KEYS }, value);
      if (answered) {
        add(button, "small", {}, chance ? percent(chance) : "·");
        button.style.background = `rgb(43 147 206 / ${0.55 * chance})`;
        if (String(puzzle.picked) === `${s},${v}`) button.style.outline = `3px solid ${RED}`;
      }
      button.onclick = () => {
        puzzle.picked = [s, v];
        parent.dispatchEvent(new Event("input", { bubbles: true }));
        parent.querySelector(`[aria-label="${name}: ${value}"]`).focus();
      };
    }
  }
  if (!answered) return "Positions count from 0, on the left. Which guess is the likeliest to be right?";
  const chance = puzzle.slots[puzzle.picked[0]][1][puzzle.picked[1]][1];
  const best = Math.max(...puzzle.slots.flatMap(([, values]) => values.map(([, p]) => p)));
  return `Yours is right in ${percent(chance)} of the ${count(puzzle.hands)} hands that fit. `
    + (chance === best ? "No guess is likelier." : `The best is right in ${percent(best)}.`);
});
