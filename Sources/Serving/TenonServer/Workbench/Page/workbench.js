const $ = id => document.getElementById(id);

// All text enters the page here, as text nodes, so nothing that a model or a tool writes becomes markup.
function make(spelling, properties, ...children) {
  const [tag, ...classes] = spelling.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  element.append(...children.flat().filter(child => child || child === 0));
  return element;
}

const button = (label, onclick, style = "small") => make(`button.${style}`, {type: "button", onclick}, label);
const seconds = value => value < 1 ? `${Math.round(value * 1000)} ms` : `${value.toFixed(1)} s`;
const clock = time => new Date(time * 1000).toLocaleTimeString([], {hour12: false});
const newChat = () => ({id: crypto.getRandomValues(new Uint32Array(4)).join("-"), turns: []});

// What the tab keeps over a reload.

const kept = {chat: newChat(), drafts: {}, ...JSON.parse(sessionStorage.workbench ?? "{}")};
kept.token = new URLSearchParams(location.hash.slice(1)).get("token") ?? kept.token;
history.replaceState(null, "", location.pathname);
for (const turn of kept.chat.turns) if (turn.isRunning) settle(turn, "The page was reloaded, which stopped this turn.");

function keep() {
  try {
    sessionStorage.workbench = JSON.stringify(kept);
  } catch {
    $("status").textContent = "This chat is too long to outlast a reload";
  }
}

// The server

let state = {tools: [], plugins: [], agents: []};

async function* request(body, signal) {
  const headers = {"Content-Type": "application/json", "Workbench-Token": kept.token ?? ""};
  if (kept.key) headers.Authorization = `Bearer ${kept.key}`;
  const response = await fetch("workbench", {method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), signal});
  if (!response.ok) throw Object.assign(new Error((await response.json()).error.message), {status: response.status});
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done;) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines.filter(line => line.startsWith("data: {"))) {
      const event = JSON.parse(line.slice(6));
      if (event.error) throw new Error(event.error.message);
      yield event;
    }
  }
}

async function reply(body) {
  for await (const event of request(body)) return event;
  throw new Error("The server gave no answer.");
}

async function connect() {
  try {
    let isFirst = true;
    for await (const event of request()) {
      if (isFirst) $("log-pane").replaceChildren();
      isFirst = false;
      if (event.state) adopt(event.state);
      if (event.log) showLog(event.log);
    }
  } catch (error) {
    if (error.status === 401) {
      setStatus(kept.key ? "That key is wrong" : "This server needs its key");
      $("login").hidden = false;
      return $("key").focus();
    }
  }
  setStatus("The server does not answer");
  setTimeout(connect, 2000);
}

function setStatus(text, className = "") {
  Object.assign($("status"), {textContent: text, className});
}

function fill(select, options, chosen) {
  select.replaceChildren(...options);
  if ([...select.options].some(option => option.value === chosen)) select.value = chosen;
}

function adopt(next) {
  const before = JSON.stringify(chosenTool());
  state = next;
  setStatus("Connected", "live");
  $("login").hidden = true;
  $("notice").hidden = state.trusted;
  $("test").disabled = !state.trusted || !state.plugins.length;
  const options = names => names.map(name => new Option(name, name));
  const groups = [...new Set(state.tools.map(tool => tool.source))].map(source =>
    make("optgroup", {label: source ?? ""}, options(state.tools.filter(tool => tool.source === source).map(tool => tool.name))));
  fill($("tool"), groups, kept.tool);
  fill($("agent"), options(state.agents), kept.agent);
  fill($("plugin"), options(state.plugins.map(plugin => plugin.name)), $("plugin").value);
  $("builds").replaceChildren(...state.plugins.flatMap(banners));
  if (JSON.stringify(chosenTool()) !== before || !before) showTool();
  kept.chat.turns.forEach(showTurn);
}

function banners({name, build, withheld}) {
  const banner = (...children) => make("div.banner", {}, ...children);
  const rebuild = () => button("Build", () => reply({action: "build", plugin: name}));
  const news = {
    changed: () => banner(make("div.row.actions", {}, make("span", {}, `${name} has changed. A tool may write there, so it waits for you.`), rebuild())),
    building: () => banner(`Building ${name}…`),
    built: () => banner(make("span.dim", {}, `Rebuilt ${name} at ${clock(build.time)}.`)),
    failed: () => banner(make("span.bad", {}, `${name} does not build. The last good build is still in use.`), make("pre", {}, build.message)),
  }[build?.phase];
  return [news?.(), withheld && banner(make("span.dim", {}, withheld))].filter(Boolean);
}

function showLog(lines) {
  const pane = $("log-pane");
  following(pane, () => {
    pane.append(...lines.map(({time, plugin, kind, message}) =>
      make(`p.${kind}`, {}, make("span.dim", {}, `${clock(time)} ${plugin} ${kind}  `), message)));
    while (pane.childElementCount > 500) pane.firstChild.remove();
  });
}

// Keeps a pane at its end, unless the reader has scrolled away.
function following(pane, change) {
  const wasAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 60;
  change();
  if (wasAtEnd) pane.scrollTop = pane.scrollHeight;
}

// Forms. What is typed lives in a tree of drafts that is keyed by name, so it outlasts a change of the schema.

// A schema without its references, as the alternatives that it allows beside null.
function alternatives(schema, root, depth = 0) {
  if (typeof schema !== "object" || !schema || depth > 16) return {forms: [{}]};
  const {$ref, allOf, anyOf, oneOf, ...own} = schema;
  const path = $ref?.startsWith("#") && $ref.split("/").slice(1).map(step => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
  const parts = path ? [path.reduce((node, step) => node?.[step], root)]
    : anyOf ?? oneOf ?? (allOf?.length === 1 ? allOf : Array.isArray(own.type) ? own.type.map(type => ({type})) : null);
  if (!parts) return own.type === "null" ? {forms: [], isNullable: true} : {forms: [own], isNullable: own.enum?.includes(null)};
  if (Array.isArray(own.type)) delete own.type;
  const inner = parts.map(part => alternatives(part, root, depth + 1));
  return {forms: inner.flatMap(({forms}) => forms.map(form => ({...form, ...own}))), isNullable: inner.some(part => part.isNullable)};
}

function kindOf(form) {
  if (form.enum || "const" in form || form.type === "boolean") return "choice";
  if (form.properties && Object.keys(form.properties).length) return "object";
  if (form.type === "array" && form.items && !Array.isArray(form.items)) return "array";
  return ["string", "integer", "number"].includes(form.type) ? form.type : "json";
}

const child = (draft, name) => (draft.members ??= {})[`.${name}`] ??= {};
let fieldCount = 0;

// The fields of an object, and a function that writes it as JSON. That is text, so that a number keeps its digits.
function members(form, draft, root, path) {
  const fields = Object.entries(form.properties ?? {}).map(([name, schema]) =>
    [name, field(name, schema, child(draft, name), form.required?.includes(name), root, [...path, name])]);
  const write = () => `{${fields.map(([name, {write}]) => [name, write()]).filter(([, text]) => text)
    .map(([name, text]) => `${JSON.stringify(name)}: ${text}`).join(", ")}}`;
  return {elements: fields.map(([, {element}]) => element), write};
}

function field(label, schema, draft, isRequired, root, path, extra) {
  const {forms, isNullable} = alternatives(schema, root);
  const form = forms[draft.variant ?? 0] ?? forms[0] ?? {const: null}, kind = kindOf(form), name = path.join(".");
  const id = `field-${++fieldCount}`, fallback = "default" in form ? JSON.stringify(form.default) : undefined;
  const hint = fallback ? `Default: ${typeof form.default === "string" && form.default ? form.default : fallback}` : "";
  const toggle = (text, key) => make("label.switch", {},
    make("input", {type: "checkbox", name: `${name}:${text}`, checked: !!draft[key], onchange: event => redraw(() => draft[key] = event.target.checked)}), text);
  // A type that contains itself must not unfold for ever.
  const isFolded = ["object", "array"].includes(kind) && (!isRequired || path.length > 8);
  let body = [], write;

  if (draft.isNull && isNullable) {
    write = () => "null";
  } else if (isFolded && !draft.isIncluded) {
    body = hint && make("small", {}, hint);
    write = () => undefined;
  } else if (kind === "object") {
    const inner = members(form, draft, root, path);
    [body, write] = [make("fieldset", {id, ariaLabel: label}, inner.elements), inner.write];
  } else if (kind === "array") {
    const drafts = draft.items ??= Array.from({length: Math.min(form.minItems ?? 0, 8)}, () => ({}));
    const items = drafts.map((item, index) => field(`Item ${index + 1}`, form.items, item, true, root, [...path, index],
      button("Remove", () => redraw(() => drafts.splice(index, 1)), "small.push")));
    const add = Object.assign(button("Add an item", () => redraw(() => drafts.push({}))), {name: `${name}:add`});
    body = [make("fieldset", {id, ariaLabel: label}, items.map(item => item.element)), add];
    write = () => `[${items.map(item => item.write()).join(", ")}]`;
  } else if (kind === "choice") {
    const values = (form.enum ?? ("const" in form ? [form.const] : [true, false])).filter(value => value !== null || !isNullable);
    const options = values.map(value => new Option(typeof value === "string" ? value : JSON.stringify(value), JSON.stringify(value)));
    const select = body = make("select", {id, name, onchange: () => (draft.text = select.value, keep())});
    fill(select, isRequired ? options : [new Option(hint || "Left out", ""), ...options], draft.text ?? (isRequired && fallback));
    write = () => select.value;
  } else {
    const isNumber = kind === "integer" || kind === "number", isEmpty = kind === "string" && !isRequired && draft.isEmpty;
    const input = body = make(isNumber ? "input" : "textarea", {
      id, name, rows: 1, value: draft.text ?? "", disabled: isEmpty, spellcheck: false, autocomplete: "off",
      placeholder: hint || (kind === "json" ? "JSON" : ""), oninput: () => (draft.text = input.value, keep()),
    });
    write = () => {
      const text = kind === "string" ? input.value : input.value.trim();
      if (isEmpty) return '""';
      if (!text && (!isRequired || fallback)) return isRequired ? fallback : undefined;
      if (kind === "string") return JSON.stringify(text);
      if (!text && isNullable) return "null";
      try {
        if (typeof JSON.parse(text) === "number" || !isNumber) return text;
      } catch {}
      input.focus();
      throw new Error(`${name} must be ${isNumber ? "a number" : "JSON"}.`);
    };
  }

  const variants = forms.length > 1 && make("select", {name: `${name}:kind`, ariaLabel: `The kind of ${label}`, onchange: () => redraw(() => draft.variant = variants.selectedIndex)},
    forms.map((other, index) => new Option(other.title ?? other.const ?? other.type ?? `Kind ${index + 1}`, index, false, other === form)));
  const range = form.minimum !== undefined && form.maximum !== undefined && `${form.minimum} to ${form.maximum}`;
  const facts = [["integer", "number"].includes(kind) && kind, range, !isRequired && "optional"].filter(Boolean).join(", ");
  const switches = [isFolded && toggle("include", "isIncluded"), kind === "string" && !isRequired && toggle("empty", "isEmpty"), isNullable && toggle("null", "isNull")];
  const heading = make("div.row", {}, make("label", {htmlFor: id}, label), facts && make("small", {}, facts),
    switches.some(Boolean) && make("span.row.push", {}, switches), extra);
  return {element: make("div.field", {}, heading, form.description && make("small", {}, form.description), variants, body), write};
}

const chosenTool = () => state.tools.find(tool => tool.name === $("tool").value);
let writeArguments;

function redraw(change) {
  const {name, selectionStart, selectionEnd} = document.activeElement, tool = chosenTool();
  change?.();
  keep();
  const {elements, write} = members(tool.schema, child(kept.drafts, tool.name), tool.schema, []);
  $("fields").replaceChildren(...elements);
  writeArguments = write;
  const focused = name && $("form").elements.namedItem(name);
  focused?.focus?.();
  if (focused && selectionStart != null) focused.setSelectionRange?.(selectionStart, selectionEnd);
}

function showTool() {
  const tool = chosenTool();
  $("form").hidden = $("schema").hidden = $("tool").hidden = !tool;
  $("about").textContent = tool?.description ?? "There are no tools. Start the server with --plugin.";
  $("problem").textContent = "";
  const effect = {changes: "Changes things", reads: "Only reads"}[tool?.effect] ?? "";
  Object.assign($("effect"), {textContent: effect, className: `tag ${tool?.effect}`});
  showRuns();
  if (!tool) return;
  $("schema").lastChild.textContent = JSON.stringify(tool.schema, null, 2);
  redraw();
}

// Calls. One from a form and one in a chat are drawn alike.

function diff(text) {
  const style = line => /^(\+\+\+ |--- |@@)/.test(line) ? "dim" : {"+": "added", "-": "removed"}[line[0]] ?? "";
  return make("pre.diff", {}, text.replace(/\n$/, "").split("\n").map(line => make(`span.${style(line)}`, {}, line)));
}

function card(call, show, footer) {
  const {approval} = call, isWaiting = approval?.isOpen;
  const decide = approve => async () => {
    approval.isOpen = false;
    show();
    await reply({action: "decide", id: approval.id, approve}).catch(error => {
      approval.isOpen = error.status !== 409;
      approval.problem = error.message;
      show();
    });
  };
  const question = approval?.problem ?? (approval?.repeat ? "This call was made already. Make it again?" : "Make this change?");
  return make(`div.card.${isWaiting ? "waiting" : ""}`, {},
    make("div.heading", {}, call.lookup && "looked up with ", make("b", {}, call.name), ` ${call.arguments}`),
    approval?.diff && diff(approval.diff), approval?.text && make("pre", {}, approval.text),
    isWaiting && make("div.row.actions", {}, make("span", {}, question), button("Deny", decide(false), ""), button("Approve", decide(true), "main")),
    call.output !== undefined && !(call.output.trim() === approval?.diff?.trim()) && make("pre.output", {}, call.output || make("span.dim", {}, "No output")),
    call.error && make("pre.output.bad", {}, call.error),
    (call.images ?? []).map(src => make("div", {}, make("img", {src, alt: "The tool's image"}))), footer);
}

function download(text) {
  const link = make("a", {href: URL.createObjectURL(new Blob([text])), download: "cases.jsonl"});
  link.click();
  URL.revokeObjectURL(link.href);
}

// The buttons that undo a call or a turn, and that save it as cases.
function afterwards(deed, show, saveLabel) {
  const act = work => async event => {
    event.target.disabled = true;
    await work().catch(error => deed.note = error.message);
    show();
  };
  const undo = act(async () => {
    const {undone, messages} = await reply({action: "undo", id: deed.undoable});
    deed.note = `${undone ? "Undone." : "Not undone."} ${messages.join(" ")}`;
    Object.assign(deed, undone && {undoable: null, isUndone: true});
  });
  const save = act(async () => {
    const {files, text} = await reply({action: "save", id: deed.id});
    if (!files.length) download(text);
    deed.note = files.length ? `Saved to ${files.join(" and ")}.` : "Downloaded. Run it with tenon test --cases.";
    deed.isSaved = true;
  });
  return state.trusted ? [deed.undoable && button("Undo", undo), deed.id && !deed.isSaved && button(saveLabel, save)] : [];
}

// Each call belongs to its tool, whichever is shown when its result comes.
const runs = [];

function showRuns() {
  $("runs").replaceChildren(...runs.filter(run => run.name === $("tool").value).slice(-5).reverse().map(run => {
    const parts = run.approval?.isOpen ? []
      : run.isRunning ? [run.gauge, button("Cancel", () => run.controller.abort())]
      : [make("small", {}, run.note ?? (run.seconds === undefined ? "" : seconds(run.seconds))), ...afterwards(run, showRuns, "Save as a case")];
    const isBare = parts.every(part => !part?.textContent);
    return card(run, showRuns, !isBare && make("div.row.actions", {}, parts));
  }));
}

async function callTool(event) {
  event.preventDefault();
  const run = {name: $("tool").value, isRunning: true, controller: new AbortController(), gauge: make("small", {}, "Running…")};
  $("problem").textContent = "";
  try {
    run.arguments = writeArguments();
  } catch (error) {
    return $("problem").textContent = error.message;
  }
  runs.push(run);
  showRuns();
  try {
    let hasResult = false;
    for await (const {approval, result, progress, fraction, ...rest} of request({action: "call", tool: run.name, arguments: run.arguments}, run.controller.signal)) {
      // Only the words change, since a button that is replaced loses the click that is on its way.
      if (progress !== undefined) {
        run.gauge.textContent = (fraction === undefined ? "" : `${Math.round(fraction * 100)}% `) + progress;
        continue;
      }
      Object.assign(run, rest, result, approval && {approval: {...approval, isOpen: true}});
      hasResult ||= !!result;
      showRuns();
      if (approval || result) $("runs").firstChild?.scrollIntoView({block: "nearest"});
    }
    if (!hasResult) throw new Error("The server stopped before the call ended, so its outcome is unknown.");
  } catch (error) {
    run.error = error.name === "AbortError" ? "Cancelled. What it had done by then stays done." : error.message;
  }
  run.isRunning = false;
  if (run.approval) run.approval.isOpen = false;
  showRuns();
}

// Chat

const tags = {
  document: "div.answer", paragraph: "p", heading: "h3", block_quote: "blockquote", item: "li", code_block: "pre", html_block: "pre",
  code: "code", emph: "em", strong: "strong", strikethrough: "s", linebreak: "br", softbreak: "br", thematic_break: "hr",
  table: "table", table_header: "tr", table_row: "tr", table_cell: "td",
};

// The server has parsed the Markdown. An image would be fetched from elsewhere, so it becomes a link.
function markdown(node, doubts, parent) {
  if (typeof node === "string") {
    if (!doubts.length) return node;
    const pattern = new RegExp(`(${doubts.map(figure => figure.replace(/[^\w\s]/g, "\\$&")).join("|")})`);
    return make("span", {}, node.split(pattern).map((part, index) => index % 2 ? make("mark", {}, part) : part));
  }
  const children = node.children.map(inner => markdown(inner, doubts, node.type));
  if (node.type === "list") return "start" in node ? make("ol", {start: node.start}, children) : make("ul", {}, children);
  if (!("url" in node)) return make(parent === "table_header" ? "th" : tags[node.type] ?? "span", {}, children);
  if (!/^(https?:\/\/|mailto:)/i.test(node.url)) return make("span", {}, children, ` (${node.url})`);
  return make("a", {href: node.url, title: node.url, target: "_blank", rel: "noreferrer"}, children.length ? children : node.url);
}

function timeline(turn) {
  const {summary, events, seconds: total} = turn.timeline, percent = time => `${time / (total || 1) * 100}%`;
  return make("details.timeline", {open: !!turn.showsTimeline, ontoggle: event => turn.showsTimeline = event.target.open},
    make("summary", {}, summary), events.map(event => make(`div.event.${event.kind}`, {},
      make("span.track", {}, make("i", {style: `left: ${percent(event.start)}; width: ${percent(event.seconds)}`})),
      make("span.dim", {}, event.seconds ? seconds(event.seconds) : ""),
      make("span", {}, make("span.tag", {}, event.kind), ` ${event.headline}`, event.notes.map(note => make("small", {}, note))))));
}

const turnElements = new WeakMap();

function showTurn(turn) {
  if (!kept.chat.turns.includes(turn)) return;
  const show = () => (showTurn(turn), keep()), {answer} = turn;
  const buttons = turn.isRunning ? [] : afterwards(turn, show, "Save as cases").filter(Boolean);
  const element = make("article.turn", {}, make("p.question", {}, turn.prompt),
    turn.steps.map(step => step.thought ? make("p.thought", {}, step.thought) : card(step, show)),
    answer ? make("div", {}, markdown(answer.tree, answer.unsupported)) : turn.draft && make("p.draft", {}, turn.draft),
    turn.isRunning && !turn.draft && !turn.steps.some(step => step.approval?.isOpen) && make("p.dim", {}, "Working…"),
    [...answer?.warnings ?? [], turn.failure].map(text => text && make("p.bad", {}, text)),
    (turn.account ?? []).map(line => make("p.account", {}, line)), turn.timeline && timeline(turn),
    (buttons.length > 0 || turn.note) && make("div.row", {}, buttons, turn.note && make("small", {}, turn.note)));
  following($("turns"), () => turnElements.has(turn) ? turnElements.get(turn).replaceWith(element) : $("turns").append(element));
  turnElements.set(turn, element);
}

function settle(turn, failure) {
  turn.isRunning = false;
  if (!turn.answer) turn.failure ??= failure;
  for (const step of turn.steps) if (step.approval) step.approval.isOpen = false;
}

function absorb(turn, {turn: id, thought, call, result, approval, ...rest}) {
  Object.assign(turn, rest, id && {id});
  if (thought) turn.steps.push({thought});
  if (call) turn.steps.push(call), turn.draft = "";
  if (result) Object.assign(turn.steps.findLast(step => step.id === result.call) ?? {}, result);
  if (!approval) return;
  const isAsked = step => step.name === approval.tool && step.arguments === approval.arguments && !step.approval && !step.call;
  if (!turn.steps.some(isAsked)) turn.steps.push({name: approval.tool, arguments: approval.arguments});
  turn.steps.find(isAsked).approval = {...approval, isOpen: true};
}

let answering;

async function ask(event) {
  event.preventDefault();
  if (answering) return answering.abort();
  const prompt = $("prompt").value.trim(), {id, turns} = kept.chat;
  if (!prompt) return;
  const history = turns.filter(turn => turn.answer && !turn.isUndone).map(turn => ({prompt: turn.prompt, answer: turn.answer.text}));
  const turn = {prompt, steps: [], isRunning: true};
  turns.push(turn);
  $("prompt").value = "";
  $("send").textContent = "Stop";
  answering = new AbortController();
  showTurn(turn);
  $("turns").scrollTop = $("turns").scrollHeight;
  let failure = "The server stopped before it answered.";
  try {
    for await (const news of request({action: "chat", chat: id, agent: $("agent").value, prompt, history}, answering.signal)) {
      absorb(turn, news);
      showTurn(turn);
    }
  } catch (error) {
    failure = error.name === "AbortError" ? "Stopped." : error.message;
  }
  settle(turn, failure);
  showTurn(turn);
  keep();
  answering = null;
  $("send").textContent = "Send";
}

// The harness

let testing;

async function test() {
  if (testing) return testing.abort();
  testing = new AbortController();
  $("test").textContent = "Stop";
  $("findings").replaceChildren();
  const summarize = (textContent, className) => Object.assign($("summary"), {textContent, className});
  summarize("Testing…", "dim");
  try {
    for await (const {finding, summary, passed} of request({action: "test", plugin: $("plugin").value}, testing.signal)) {
      if (summary) summarize(summary, passed ? "" : "bad");
      if (!finding) continue;
      const {verdict, check, tool, message, replay} = finding;
      const row = make("div.finding", {}, make(`span.tag.${verdict}`, {}, verdict), make("b", {}, check),
        make("div", {}, make(`p.${verdict === "skipped" ? "dim" : ""}`, {}, tool && make("code", {}, `${tool} `), message),
          finding.arguments && make("pre", {}, JSON.stringify(finding.arguments)), replay && make("pre", {}, replay)));
      // What needs the author's attention comes first.
      const firstCalm = $("findings").querySelector(".finding:has(.passed, .skipped)");
      $("findings").insertBefore(row, ["passed", "skipped"].includes(verdict) ? null : firstCalm);
    }
  } catch (error) {
    summarize(error.name === "AbortError" ? "Stopped." : error.message, "bad");
  }
  testing = null;
  $("test").textContent = "Run the checks";
}

// Wiring

function tabs(bar, choose) {
  bar.onclick = ({target}) => {
    if (target === bar) return;
    for (const tab of bar.children) tab.ariaPressed = tab === target;
    choose(target.dataset);
  };
}

tabs($("sides"), ({side}) => document.body.dataset.side = side);
tabs($("tabs"), ({pane}) => {
  for (const name of ["call", "tests", "log"]) $(`${name}-pane`).hidden = name !== pane;
  $("log-pane").scrollTop = $("log-pane").scrollHeight;
});
$("login").onsubmit = event => (event.preventDefault(), kept.key = $("key").value, connect());
$("ask").onsubmit = ask;
$("form").onsubmit = callTool;
$("test").onclick = test;
$("tool").onchange = () => (kept.tool = $("tool").value, showTool());
$("agent").onchange = () => (kept.agent = $("agent").value, keep());
$("clear").onclick = () => (answering?.abort(), kept.chat = newChat(), keep(), $("turns").replaceChildren(), $("prompt").focus());
window.onpagehide = keep;
// The link of a server that was started again differs only in its fragment, which loads nothing by itself.
window.onhashchange = () => location.reload();
document.onkeydown = event => {
  if (event.key === "Escape") answering?.abort();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target.tagName !== "TEXTAREA") return;
  event.preventDefault();
  if (!answering || event.target.form.id === "form") event.target.form.requestSubmit();
};
kept.chat.turns.forEach(showTurn);
connect();
