defineExplorer("gamecarlo-search", 0, (parent, item, index) => {
  const most = (field) => Math.max(...item.nodes.map((node) => node[field]));
  const width = Math.max(parent.clientWidth, 240), height = 19 * most("row") + 28;
  const step = (width - 30) / most("depth"), narrow = step < 72;
  const place = (node) => [30 + step * node.depth, 18 + 19 * node.row];
  const svg = add(parent, "svg", { width, height, role: "img", "aria-label": item.name });
  const counts = new Map(item.paths.slice(0, index + 1).flat()), path = new Map(item.paths[index]);
  add(svg, "text", { x: 0, y: 22 }, item.nodes[0].name);
  for (const [number, text] of counts) {
    const node = item.nodes[number], [x0, y0] = place(item.nodes[node.parent]), [x, y] = place(node);
    const taken = path.has(number), colour = node.born === index ? GREEN : taken ? RED : "#888";
    add(svg, "path", { d: `M${x0} ${y0}V${y}H${x}`, fill: "none", stroke: colour, "stroke-width": taken ? 3 : 1 });
    const label = narrow ? `${node.name.replace(" ", "")} ${text}` : `${node.name}: ${text}`;
    const style = `font-size: ${narrow ? 10 : 12}px; font-weight: ${taken ? "bold" : "normal"}`;
    add(svg, "text", { x: x0 + 4, y: y - 4, style }, label);
  }
  const names = [...path.keys()].map((number) => item.nodes[number].name);
  const fresh = item.nodes[[...path.keys()].at(-1)].born === index;
  const added = fresh ? `Added ${names.pop()}, and played on at random. ` : "The game ended there. ";
  return `${names.length ? `Selected ${names.join(", then ")}. ` : ""}${added}`
    + "Each move shows its mover's points, over its visits.";
});
