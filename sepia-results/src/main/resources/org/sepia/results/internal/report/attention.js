// The opening, and what each job reveals.

/** A button that leads to a card's or a part's chart or key. */
function link({ chart, key }, id, className, text) {
  return make("button", { id, className, onclick: () => (chart ? showSpan(chart) : searchFor(key)) }, text);
}

function card(finding) {
  const { heading, colour: kind, when, sides, story, more, parts, chart, key } = finding;
  const name = "card " + (key ?? when[1]); // its start, which outlasts a change of heading
  const button = link(finding, `show ${name} ${kind}`, "", chart ? "Show chart" : "Show key");
  button.ariaLabel = `${button.textContent}: ${heading}`;
  const list = make("ul");
  const rest = showSome(name, parts, 20, list, (part) =>
    make("li", {}, link(part, `part ${name} ${part.name}`, "link", part.name), " ", sentence(part.text)));
  return make("article", { className: `card finding ${kind}${finding.tag ? " pressing" : ""}` },
    make("h3", {}, heading, finding.tag ? tag(finding.tag) : null),
    make("p", {}, sentence(when)),
    sides.map((side) => make("p", { className: "side" }, make("b", {}, side.name + ": "), sentence(side.text))),
    story.map((line) => make("p", {}, sentence(line))),
    parts.length ? folded(name, "parts", more, list, rest) : null,
    chart || key != null ? make("div", { className: "actions" }, button) : null);
}

function showAttention() {
  const { verdict, notes, troubles, cards } = report.overview;
  const [now, ...rest] = verdict.map(sentence);
  byId("verdict").replaceChildren(make("b", {}, now), " " + rest.join(" "));
  byId("notes").textContent = notes.map(sentence).join(" ");
  byId("troubles").replaceChildren(...troubles.map((trouble) => make("p", { className: "notice" }, sentence(trouble))));
  // Nothing that is or may be going on waits behind the button.
  const first = Math.max(innerWidth < 1100 ? 4 : 6, cards.findLastIndex((each) => each.tag) + 1);
  byId("more-findings").replaceChildren(showSome("findings", cards, first, byId("findings"), card));
}

function showJobs() {
  const approval = { true: ", approved by us", false: ", not approved by us" };
  byId("explanations").replaceChildren(...report.explanations.map(({ job, edition, approved, parts, terms }) =>
    folded("job " + job, "card",
      [job + " ", make("span", { className: "quiet" }, `${terms.protocol}, edition ${edition}${approval[approved] ?? ""}`)],
      parts.flatMap(({ heading, paragraphs }) => [
        make("h4", {}, heading),
        make("ul", {}, paragraphs.map((paragraph) => make("li", {}, paragraph))),
      ]),
      make("h4", {}, "The exact terms"),
      make("p", {}, Object.entries(terms).map(([name, value]) => `${name}: ${value}`).join("; ")))));
}
