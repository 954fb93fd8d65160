"use strict";
/* The page is complete without this script, which adds playing the map, and sorting and searching the tables. */

const all = (root, selector) => [...root.querySelectorAll(selector)];

function clock(seconds) {
  const s = Math.floor(seconds), two = n => String(n).padStart(2, "0");
  return s >= 3600 ? `${Math.floor(s / 3600)}:${two(Math.floor(s / 60) % 60)}:${two(s % 60)}` : `${Math.floor(s / 60)}:${two(s % 60)}`;
}

/* Hides each name that would lie on an earlier one. Those of graphics come first. */
function declutter(section) {
  const names = all(section, ".name.title").concat(all(section, ".names .name")), shown = [];
  names.map(name => name.getBoundingClientRect()).forEach((box, i) => {
    const covered = shown.some(b => box.left < b.right && b.left < box.right && box.top < b.bottom && b.top < box.bottom);
    names[i].classList.toggle("covered", covered);
    if (!covered) shown.push(box);
  });
}

function makeZoomable(section) {
  const sheet = section.querySelector(".sheet"), svg = sheet.querySelector("svg"), bar = sheet.querySelector(".scale");
  const view = svg.viewBox.baseVal, {width, height} = view;
  function look(x, y, w) {
    view.width = w;
    view.height = w * height / width;
    view.x = Math.min(Math.max(x, 0), width - view.width);
    view.y = Math.min(Math.max(y, 0), height - view.height);
  }
  function rescale() {
    const pixel = view.width / svg.clientWidth, metres = pixel * section.dataset.metres;
    const power = 10 ** Math.floor(Math.log10(150 * metres)), length = power * [5, 2, 1].find(n => n * power <= 150 * metres);
    sheet.style.setProperty("--pixel", pixel);
    bar.style.width = `${length / metres}px`;
    bar.textContent = length >= 1000 ? `${length / 1000} km` : `${length} m`;
    declutter(section);
  }
  function zoom(factor, event) {
    const box = svg.getBoundingClientRect(), w = Math.min(Math.max(view.width / factor, width / 16), width), less = view.width - w;
    const x = event ? (event.clientX - box.left) / box.width : 0.5, y = event ? (event.clientY - box.top) / box.height : 0.5;
    look(view.x + x * less, view.y + y * less * height / width, w);
    rescale();
  }
  for (const button of all(sheet, "[data-zoom]")) button.onclick = () => zoom(button.dataset.zoom);
  svg.ondblclick = event => zoom(event.shiftKey ? 0.5 : 2, event);
  svg.addEventListener("wheel", event => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8, event);
  }, {passive: false});
  svg.onpointermove = event => {
    const pixel = view.width / svg.clientWidth;
    if (event.buttons === 1) look(view.x - event.movementX * pixel, view.y - event.movementY * pixel, view.width);
  };
  new ResizeObserver(rescale).observe(sheet);
}

/* Returns a function that stops the map at a time. */
function makePlayable(section) {
  const end = Number(section.dataset.end), slider = section.querySelector("[type=range]"), button = section.querySelector(".play");
  const markers = all(section, ".movers > g"), flashes = section.querySelector(".shots");
  const shots = JSON.parse(section.querySelector("script").textContent), timed = all(section, "[data-time]");
  const names = new Map(all(section, "[data-track]").map(name => [Number(name.dataset.track), name]));
  const tracks = all(section, ".track").map((line, i) => ({
    line, marks: [markers[i], names.get(i)].filter(Boolean),
    points: line.getAttribute("points").split(" "), times: line.dataset.times.split(" ").map(Number),
  }));
  const flashSeconds = Math.max(end / 150, 2), playSeconds = Math.min(end, 45);

  function move({line, marks, points, times}, now) {
    let next = times.findIndex(t => t > now), at = points.at(-1).split(",");
    if (next > 0) {
      const share = (now - times[next - 1]) / (times[next] - times[next - 1]), to = points[next].split(",");
      at = points[next - 1].split(",").map((from, axis) => Number(from) + share * (to[axis] - from));
    }
    line.setAttribute("points", next < 0 ? points.join(" ") : next === 0 ? "" : `${points.slice(0, next).join(" ")} ${at}`);
    for (const mark of marks) {
      mark.setAttribute("transform", `translate(${at})`);
      mark.classList.toggle("off", next === 0);
      mark.classList.toggle("gone", now > times.at(-1) + 0.1);
    }
  }
  function flash(shot) {
    const line = document.createElementNS(flashes.namespaceURI, "line");
    for (const key of ["X1", "Y1", "X2", "Y2"]) line.setAttribute(key.toLowerCase(), shot[key]);
    line.setAttribute("class", `shot ${shot.Class}`);
    return line;
  }
  function show(now) {
    slider.value = now;
    section.querySelector("output").textContent = clock(now);
    for (const track of tracks) move(track, now);
    for (const mark of timed) mark.classList.toggle("off", mark.dataset.time > now);
    flashes.replaceChildren(...shots.filter(s => now < end && s.Time <= now && s.Time > now - flashSeconds).map(flash));
    declutter(section);
  }

  let playing = 0;
  function stopAt(now) {
    cancelAnimationFrame(playing);
    playing = 0;
    button.textContent = "Play";
    show(now);
  }
  button.onclick = () => {
    if (playing) return stopAt(Number(slider.value));
    const from = slider.value > end - 0.01 ? 0 : Number(slider.value), began = performance.now();
    button.textContent = "Pause";
    (function frame() {
      const now = from + (performance.now() - began) / 1000 * end / playSeconds;
      if (!(now < end)) return stopAt(end);
      show(now);
      playing = requestAnimationFrame(frame);
    })();
  };
  slider.oninput = () => stopAt(Number(slider.value));
  for (const box of all(section, "[data-layer]")) box.onchange = () => section.classList.toggle(`no-${box.dataset.layer}`, !box.checked);
  section.querySelector("output").textContent = clock(end);
  return stopAt;
}

function makeSearchable(box) {
  const body = box.querySelector("tbody"), rows = [...body.rows], headings = all(box, "th"), topics = all(box.parentNode, "[data-topic]");
  const collator = new Intl.Collator(undefined, {numeric: true});
  headings.forEach((heading, column) => heading.onclick = () => {
    const order = !heading.ariaSort ? "ascending" : heading.ariaSort === "ascending" ? "descending" : null;
    const compare = (a, b) => a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
    for (const other of headings) other.ariaSort = other === heading ? order : null;
    body.append(...order ? [...rows].sort((a, b) => compare(a.cells[column], b.cells[column]) * (order === "ascending" ? 1 : -1)) : rows);
  });

  const search = Object.assign(document.createElement("input"), {type: "search", className: "search", placeholder: "Find a unit, crew or word"});
  function filter() {
    const hidden = topics.filter(topic => !topic.checked).map(topic => topic.dataset.topic), wanted = search.value.toLowerCase();
    for (const row of rows) row.hidden = hidden.includes(row.className) || !row.textContent.toLowerCase().includes(wanted);
  }
  for (const input of [search, ...topics]) input.oninput = filter;
  if (topics.length > 0) filter();
  if (rows.length > 25) box.before(search);
  box.classList.toggle("long", rows.length > 40);
}

all(document, ".table").forEach(makeSearchable);
for (const article of all(document, ".attempt")) {
  const map = article.querySelector(".map"), stopAt = makePlayable(map);
  makeZoomable(map);
  article.onclick = event => {
    if (!event.target.matches("td button")) return;
    stopAt(Number(event.target.parentNode.dataset.value));
    map.scrollIntoView();
  };
}
