// Walks a table of nodes. Each one `draws` its successor, offers `choices`, or has a `payoff`.
defineWidget("gamecarlo-play", (widget, cases) => {
  const menu = control(widget, "Case", "select");
  for (const [value, item] of cases.entries()) add(menu, "option", { value }, item.name);
  const status = add(widget, "div", { role: "status", class: "gamecarlo-story" });
  const buttons = add(widget, "div", { class: "gamecarlo-row" }), score = add(widget, "div");
  let plays, total;

  function visit(index, remark) {
    const item = cases[menu.value], focused = buttons.contains(document.activeElement);
    let node = item.nodes[index];
    while (node.draws) {
      let left = Math.random();
      const possible = node.draws.filter(([chance]) => chance > 0);
      const drawn = possible.find(([chance]) => {
        left -= chance;
        return left < 0;
      });
      node = item.nodes[(drawn ?? possible.at(-1))[1]];
    }
    if (!node.choices) [plays, total] = [plays + 1, total + node.payoff];
    status.textContent = [remark, node.text].filter(Boolean).join("\n");
    buttons.replaceChildren();
    for (const [label, next, comment] of node.choices ?? [["Play again", 0]]) {
      add(buttons, "button", { type: "button", ...OWN_KEYS }, label).onclick = () => visit(next, comment);
    }
    if (focused) buttons.firstChild.focus();
    const mean = plays ? `Your mean ${item.score} is ${decimal(total / plays)}. ` : "";
    score.textContent = `Plays so far: ${count(plays)}. ${mean}${item.note}`;
  }

  menu.onchange = () => { plays = total = 0; visit(0); };
  menu.onchange();
});
