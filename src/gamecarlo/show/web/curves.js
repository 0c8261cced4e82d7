defineExplorer("gamecarlo-curves", 0, (parent, item, index) => {
  const [series, sentence] = item.frames[index];
  // One vertical scale serves every setting, so that they can be compared.
  const extremes = item.frames.flatMap(([all]) => all.flatMap(([, values]) => padded(values)));
  const xRange = [Math.min(...item.x), Math.max(...item.x)];
  const { svg, x, y } = axes(parent, {
    height: 250, title: item.title, xlabel: item.xlabel, xRange,
    yRange: [Math.min(...extremes), Math.max(...extremes)], xTicks: roundTicks(xRange),
  });
  const key = add(parent, "div", { class: "gamecarlo-row" });
  series.forEach(([name, values], i) => {
    const style = {
      stroke: [BLUE, RED, GREEN, PURPLE][i], "stroke-width": 2, fill: "none",
      "stroke-dasharray": ["none", "7 3", "2 3", "9 3 2 3"][i],
    };
    add(svg, "polyline", { points: values.map((v, k) => [x(item.x[k]), y(v)]).join(" "), ...style });
    addKey(key, name, style);
  });
  return sentence;
});
