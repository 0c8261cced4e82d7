defineExplorer("gamecarlo-regrets", 0, (parent, run, index) => {
  const width = Math.max(parent.clientWidth, 240), left = 66, column = (width - left) / 3;
  for (const player of run.players) {
    const height = 30 + 24 * player.actions.length;
    const svg = add(parent, "svg", { width, height, role: "img", "aria-label": player.name });
    add(svg, "text", { x: 0, y: 16, "font-weight": "bold" }, player.name);
    for (const [a, name] of player.actions.entries()) add(svg, "text", { x: 0, y: 40 + 24 * a }, name);
    ["Played", "Total regret", "Average"].forEach((title, k) => {
      const rows = player.columns[k], start = left + k * column, room = column - 46;
      // Regrets have either sign, so their bars start from the middle.
      const most = k === 1 ? 2 * Math.max(...rows.slice(0, index + 1).flat().map(Math.abs)) || 1 : 1;
      const zero = start + 40 + (k === 1 ? room / 2 : 0);
      add(svg, "text", { x: start + 6, y: 16 }, title);
      add(svg, "path", { d: `M${zero} 24V${height - 4}`, stroke: "currentColor", opacity: 0.4 });
      rows[index].forEach((value, a) => {
        const length = (room * value) / most, y = 28 + 24 * a;
        add(svg, "text", { x: start + 36, y: y + 12, "text-anchor": "end" },
          signed(value.toFixed(Math.abs(value) < 10 ? 2 : 1)));
        add(svg, "rect", {
          x: zero + Math.min(length, 0), y, width: Math.abs(length), height: 16,
          fill: value < 0 ? RED : [GREEN, BLUE, PURPLE][k],
        });
      });
    });
  }
  return `After round ${count(run.steps[index])}, the exploitability of the averages `
    + `is ${decimal(run.exploitability[index])}.`;
});
