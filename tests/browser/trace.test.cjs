// Tries the page of `trace --format html` in Chromium. It needs playwright-core, the binary in
// NQUEENS and the browser in CHROMIUM; `.ci/run` provides them. With SCREENSHOTS set to a folder,
// it leaves pictures there to look at.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "nqueens-page-"));
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, { recursive: true });
});

/** Opens the trace of `problem`, and fails if the page throws or asks for anything but itself. */
async function withPage(problem, options, use) {
  const file = path.join(folder, "trace.html");
  execFileSync(process.env.NQUEENS, ["trace", ...problem, "--format", "html", "-o", file]);
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  const trouble = [];
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("console", (message) => trouble.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await use(page);
  assert.deepEqual(trouble, []);
  await page.close();
}

/** The names of the squares that match `selector`. */
function squares(page, selector) {
  const names = (buttons) => buttons.map((button) => button.ariaLabel.split(", ")[0]).join(" ");
  return page.locator(`.square${selector}`).evaluateAll(names);
}

const queens = (page) => squares(page, '[aria-label$=", a queen"]');
const forced = (page) => squares(page, '[aria-label$="forced queen"]');
const status = (page) => page.textContent("#status");
const square = (page, name) => page.locator(`.square[aria-label^="${name}, "]`);
const heading = (page) => page.textContent("#story h2");

async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

test("buttons and keys step through the rounds", () =>
  withPage(["4"], {}, async (page) => {
    assert.equal(await heading(page), "The formula");
    await page.click("#next");
    const first = await queens(page);
    await page.keyboard.press("ArrowRight");
    assert.deepEqual([first, await queens(page)].sort(), ["0,1 1,3 2,0 3,2", "0,2 1,0 2,3 3,1"]);
    await page.keyboard.press("b");
    assert.equal(await queens(page), first);
    await page.click("#story .clause");
    assert.equal(await squares(page, ".lit"), first);
    await screenshot(page, "four");
    await page.click("#last");
    await page.keyboard.press("n");
    assert.equal(await heading(page), "Round 3: unsatisfiable");
    assert.match(await page.textContent("#story"), /the same 2 boards/);
  }));

test("a square shows its variable, lines and clauses, and a clause its squares", () =>
  withPage(["8"], {}, async (page) => {
    await page.click("#next");
    await square(page, "3,4").click();
    assert.equal(await page.textContent("#choice h2"), "Square 3,4 is variable 29");
    assert.equal(await page.locator(".square[data-line]").count(), 27);
    assert.equal(await squares(page, '[data-line="2"]'), "0,7 1,6 2,5 4,3 5,2 6,1 7,0");
    assert.equal(await page.locator("#choice .clause", { hasText: /^\(-\d+ -\d+\)$/ }).count(), 27);
    await page.locator("#choice .clause", { hasText: "(-13 -29)" }).click();
    assert.equal(await squares(page, ".lit"), "1,4 3,4");
    assert.match(await page.textContent("#meaning"), /no queen on 1,4, or no queen on 3,4/);
    await screenshot(page, "eight");
    await page.locator("summary", { hasText: "row 7: at least one" }).click();
    await page.locator("details[open] .clause").click();
    assert.equal(await squares(page, ".lit"), "7,0 7,1 7,2 7,3 7,4 7,5 7,6 7,7");
  }));

for (const amo of ["pairwise", "sequential", "binary"]) {
  test(`placed queens propagate and make clauses false, in the ${amo} encoding`, () =>
    withPage(["4", "--amo", amo], {}, async (page) => {
      await page.check("#place");
      await square(page, "0,0").click();
      assert.equal(await squares(page, '[aria-label$="closed"]'), "0,1 0,2 0,3 1,0 1,1 2,0 2,2 3,0 3,3");
      assert.match(await page.textContent("#story"), /No clause is false/);
      await square(page, "1,2").click();
      assert.equal(await page.textContent("#story .clause"), "(9 10 11 12) is false");
      await page.click("#clear");
      await square(page, "0,1").click();
      assert.equal(await forced(page), "1,3 2,0 3,2");
      assert.match(await page.textContent("#story"), /This is a solution/);
      await square(page, "0,2").dblclick();
      assert.ok((await page.locator("#story .clause.false").count()) > 0);
      await square(page, "0,2").click();
      assert.equal(await page.locator("#story .clause.false").count(), 0);
    }));
}

test("the keyboard alone reaches the board and places a queen", () =>
  withPage(["4"], {}, async (page) => {
    for (const key of ["Tab", "ArrowRight", "Tab", "Tab", "ArrowDown", "ArrowRight", "Enter", "ArrowRight", "Space", "Space"]) {
      await page.keyboard.press(key);
    }
    assert.equal(await queens(page), "1,1 1,2");
    await page.keyboard.press("Tab");
    assert.equal(await page.textContent(":focus"), "(-6 -7) is false");
  }));

test("a refutation is shown on the board", () =>
  withPage(["3"], {}, async (page) => {
    for (let step = 0; step < 3; step++) await page.click("#next");
    assert.deepEqual([await queens(page), await forced(page)], ["0,0", "1,2"]);
    assert.equal(await squares(page, ".lit.false"), "2,0 2,1 2,2");
  }));

test("given queens fit a phone, in the dark", () => {
  const phone = { viewport: { width: 360, height: 780 }, hasTouch: true, colorScheme: "dark" };
  return withPage(["8", "--queen", "b4", "--block", "h8", "--block", "g8"], phone, async (page) => {
    await page.tap("#place");
    await square(page, "d5").tap();
    assert.equal(await squares(page, ".given"), "b4");
    assert.match(await page.textContent("#choice"), /rank 5, file d, diagonal g8-a2/);
    const measured = await page.locator("body").evaluate((body) => ({
      width: body.ownerDocument.documentElement.scrollWidth,
      paper: body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor,
    }));
    assert.deepEqual(measured, { width: 360, paper: "rgb(20, 23, 31)" });
    await screenshot(page, "given");
  });
});

test("a file's name stays text", () => {
  const name = "<img src=x onerror=alert(1)>&amp;{{data}}.json";
  fs.writeFileSync(path.join(folder, name), '{"n": 5, "comment": "</script><img src=x>"}');
  return withPage([path.join(folder, name)], {}, async (page) => {
    assert.equal(await page.textContent("h1"), `${name}: 5 queens, as SAT`);
    assert.equal(await page.locator("img").count(), 0);
  });
});

for (const problem of [["0"], ["4", "--queen", "0,0", "--queen", "1,1"], ["20", "--limit", "1"]]) {
  test(`the page of ${problem.join(" ")} works to its end`, () =>
    withPage(problem, {}, async (page) => {
      await page.click("#last");
      assert.match(await heading(page), /unsatisfiable|no solution|Stopped early/);
      await page.check("#place");
      assert.equal(await heading(page), "Your queens");
    }));
}

test("a square is asked why it is ruled out, and propagation is a chain in its order", () =>
  withPage(["4"], {}, async (page) => {
    await page.check("#place");
    await square(page, "0,1").click();
    const chain = await page.locator("#story ol li").allTextContents();
    assert.deepEqual(chain.map((link) => /queen on (\S+)/.exec(link)[1]), ["0,1", "1,3", "2,0", "3,2"]);
    assert.match(chain[1], /clause \(5 6 7 8\) of row 1.*rules out.*3,3/);
    await square(page, "3,3").click();
    assert.ok((await status(page)).startsWith("3,3 is ruled out by the forced queen on 1,3: (-8 -16)."));
    assert.deepEqual([await queens(page), await squares(page, ".lit")], ["0,1", "1,3 3,3"]);
    await screenshot(page, "why");
    await square(page, "1,3").click();
    assert.match(await status(page), /forced: only her square is left in row 1/);
    assert.match(await page.textContent("#story"), /Propagation draws/);
  }));

for (const amo of ["pairwise", "sequential", "commander", "product", "binary", "bimander"]) {
  test(`a conflict frames both queens and keeps the crosses, in the ${amo} encoding`, () =>
    withPage(["8", "--amo", amo, "--limit", "1"], {}, async (page) => {
      await page.check("#place");
      for (const [first, second, between] of [["0,0", "0,7", "0,4"], ["3,0", "7,0", "5,0"], ["1,6", "6,1", "4,3"]]) {
        await page.click("#clear");
        await square(page, first).click();
        await square(page, second).dblclick();
        assert.equal(await squares(page, ".lit.false"), `${first} ${second}`);
        assert.match(await square(page, between).getAttribute("aria-label"), /closed$/);
        await page.click("#story .clause.false");
        assert.equal(await squares(page, ".lit.false"), `${first} ${second}`);
      }
      await screenshot(page, `conflict-${amo}`);
    }));
}

test("the argument is nested, takes its queens back, and ends with its conclusion", () =>
  withPage(["6", "--queen", "0,0"], {}, async (page) => {
    await page.selectOption("#jump", "Case 2");
    assert.match(await status(page), /^Take back the supposed queens? on .*1,2\. Suppose a queen on 1,3/);
    await screenshot(page, "cases");
    await page.keyboard.press("End");
    assert.equal(await heading(page), "Conclusion: there is no solution");
    const depthOf = (link) => link.ownerDocument.evaluate("count(ancestor::ul)", link).numberValue;
    for (const link of await page.locator(".cases a", { hasText: "Case" }).all()) {
      assert.equal(await link.evaluate(depthOf), (await link.textContent()).split(".").length + 1);
    }
    await page.click(".cases a >> text='Case 1'");
    assert.match(await heading(page), /case 1$/);
  }));

test("a row with no open square is named and marked", () =>
  withPage(["4", "--queen", "0,0", "--queen", "1,2"], {}, async (page) => {
    await page.selectOption("#jump", "Why");
    assert.match(await page.textContent("#story"), /clause \(\) of row 2/);
    assert.equal(await squares(page, ".lit.false"), "2,0 2,1 2,2 2,3");
    assert.match(await page.textContent("#legend"), /· attacked by a given queen/);
  }));

test("a square that nothing attacks is not called attacked when given queens clash", () =>
  withPage(["6", "--queen", "0,0", "--queen", "2,2"], {}, async (page) => {
    await square(page, "1,4").click();
    assert.match(await status(page), /^Nothing attacks 1,4.*the queens at 0,0 and 2,2 attack each other/);
    assert.equal(await square(page, "1,4").getAttribute("aria-label"), "1,4, no variable, empty");
    assert.doesNotMatch(await page.textContent("#choice"), /is attacked/);
    await square(page, "1,3").click();
    assert.equal(await status(page), "1,3 is attacked by the given queen on 2,2.");
  }));

test("a lecturer gets anywhere, and an address survives a reload", () =>
  withPage(["8"], {}, async (page) => {
    await page.selectOption("#jump", "Round 60");
    const board = await queens(page);
    await page.reload();
    assert.deepEqual([await heading(page), await queens(page)], ["Round 60", board]);
    assert.doesNotMatch(await page.innerText("body"), /step \d/i);
    await square(page, "3,3").click();
    const keys = [["n", "Round 60"], ["PageDown", "Round 61"], ["PageUp", "Round 60"], ["End", "Round 93: unsatisfiable"], ["Home", "The formula"]];
    for (const [key, expected] of keys) {
      await page.keyboard.press(key);
      assert.equal(await heading(page), expected);
    }
    await page.check("#place");
    await square(page, "3,3").click();
    await page.reload();
    assert.equal(await queens(page), "3,3");
    await page.goto(page.url().replace(/#.*/, "#round-7"));
    await page.waitForSelector("#story h2 >> text='Round 7'");
  }));

test("Back and Forward go through the steps, and a link opens at its step", () =>
  withPage(["6"], {}, async (page) => {
    for (let step = 0; step < 3; step++) await page.click("#next");
    assert.ok(page.url().endsWith("#round-3"));
    for (const [go, expected] of [["goBack", "Round 2"], ["goBack", "Round 1"], ["goForward", "Round 2"]]) {
      await page[go]();
      await page.waitForSelector(`#story h2 >> text='${expected}'`);
    }
    const link = page.url();
    await page.goto("about:blank");
    await page.goto(link);
    assert.equal(await heading(page), "Round 2");
  }));

/** Whether the middle of an element is on the screen, with nothing over it. */
function isUncovered(element) {
  const { left, top, width, height } = element.getClientRects()[0];
  return element.contains(element.ownerDocument.elementFromPoint(left + width / 2, top + height / 2));
}

for (const [width, height, part] of [[1280, 760, "#story h2"], [320, 568, "#board"], [740, 360, "#jump"]]) {
  const screen = { viewport: { width, height } };
  test(`a step taken far down the page comes into sight at ${width}x${height}`, () =>
    withPage(["8", "--limit", "2"], screen, async (page) => {
      await page.locator("summary").last().scrollIntoViewIfNeeded();
      await page.keyboard.press("PageDown");
      assert.equal(await heading(page), "Round 1");
      assert.ok(await page.locator(part).evaluate(isUncovered));
    }));

  test(`the pinned status never covers the focus at ${width}x${height}`, () =>
    withPage(["8", "--limit", "2"], screen, async (page) => {
      await page.locator("summary").last().focus();
      const stops = (await page.locator("summary").count()) + 5;
      for (const key of [...Array(stops).fill("Shift+Tab"), ...Array(stops).fill("Tab")]) {
        await page.keyboard.press(key);
        assert.ok(await page.locator(":focus").evaluate(isUncovered), await page.textContent(":focus"));
      }
    }));
}

/** The labels of a menu that are wider than its box, less the arrow. */
function clippedLabels(menu) {
  const style = menu.ownerDocument.defaultView.getComputedStyle(menu);
  const pen = Object.assign(menu.ownerDocument.createElement("canvas").getContext("2d"), { font: style.font });
  const room = menu.clientWidth - 2 * parseFloat(style.paddingLeft) - 20;
  return [...menu.options].map((option) => option.text).filter((label) => pen.measureText(label).width > room);
}

for (const problem of [["8"], ["20", "--limit", "1"], ["6", "--queen", "0,0"]]) {
  test(`every step's label of ${problem.join(" ")} fits a width of 320`, () =>
    withPage(problem, { viewport: { width: 320, height: 568 } }, async (page) => {
      assert.deepEqual(await page.locator("#jump").evaluate(clippedLabels), []);
      assert.doesNotMatch(await status(page), /number/);
    }));
}

test("the focus never lands where a key does harm", () =>
  withPage(["4"], {}, async (page) => {
    await page.check("#place");
    await square(page, "0,0").click();
    await page.locator("#choice .clause").first().click();
    for (const key of ["Escape", "Escape", "Enter"]) await page.keyboard.press(key);
    assert.equal(await queens(page), "0,0");
    await page.getByText("Follow the solver").click();
    await page.keyboard.press("ArrowRight");
    assert.equal(await heading(page), "Round 1");
  }));

test("a limited trace says so at once, and terms are explained where they appear", () =>
  withPage(["8", "--limit", "2"], {}, async (page) => {
    assert.match(await status(page), /^Incomplete: it stops after 2 rounds/);
    assert.match(await page.textContent("#story"), /varisat is the SAT solver/);
    assert.match(await page.textContent("#groups"), /diff:-?\d+ is the \\ diagonal/);
    await square(page, "0,2").click();
    assert.match(await page.textContent("#choice"), /0,2 is the square in row 0 and column 2.*diff:-2 is the/);
  }));

test("a queen that is taken back takes her lines with her", () =>
  withPage(["8", "--limit", "1"], {}, async (page) => {
    await page.check("#place");
    for (const lines of [27, 0]) {
      await square(page, "3,4").click();
      assert.equal(await page.locator(".square[data-line]").count(), lines);
    }
  }));

/** The numbers that are shown although they leave their square, or lie under its piece. */
function misplacedNumbers(buttons) {
  const isMisplaced = (button) => {
    const [frame, number, piece] = [button, ...button.children].map((it) => it.getBoundingClientRect());
    const glyphTop = (piece.top + piece.bottom) / 2 - parseFloat(button.computedStyleMap().get("font-size")) / 2;
    return number.width > 0 && (number.right > frame.right || (piece.width > 0 && number.bottom > glyphTop));
  };
  return buttons.filter(isMisplaced).length;
}

for (const [width, height] of [[320, 568], [390, 720], [844, 390], [740, 360]]) {
  const phone = { viewport: { width, height }, hasTouch: true };
  const isInSight = async (locator) => {
    const box = await locator.boundingBox();
    return box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height + 1;
  };
  for (const size of ["8", "12", "20"]) {
    test(`the board of ${size} fits a screen of ${width}x${height}`, () =>
      withPage([size, "--limit", "1"], phone, async (page) => {
        await page.tap("#next");
        await screenshot(page, `phone-${size}-${width}`);
        for (const part of ["#board", "#next", "#status"]) assert.ok(await isInSight(page.locator(part)), part);
        assert.ok((await square(page, "0,0").boundingBox()).width >= 14);
        assert.equal(await page.locator(".square").evaluateAll(misplacedNumbers), 0);
        assert.equal(await page.locator("html").evaluate((root) => root.scrollWidth), width);
        assert.ok((await page.locator("#legend").boundingBox()).y < height + 100);
      }));
  }
  test(`what a tap brings up is in sight at ${width}x${height}`, () =>
    withPage(["4"], phone, async (page) => {
      await page.tap("#place");
      await square(page, "0,1").tap();
      assert.match(await status(page), /This is a solution/);
      assert.ok(await isInSight(page.locator("#status")));
      await screenshot(page, `tap-${width}`);
    }));
}
