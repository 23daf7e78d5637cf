// Runs in Playwright's server, and carries out one request.
async (page, describe, finder, { action, target, value, recognised }) => {
  const { find, single, missing, shown, fault } = finder(page, describe, recognised);
  const patience = { timeout: 10000 };

  const look = async (one) => {
    const seen = await page.evaluate(`(${describe})(null, {})`);
    if (!target || seen.loading) return seen;
    const result = await find(target);
    const isUnknown = !result.found.length && target.by === 'words' && !recognised.includes(target.name);
    if (isUnknown) throw await missing(target, result.scope);
    const elements = one ? [await single(result, target)] : shown(result.found);
    return { ...seen, hidden: result.found.length > 0 && !elements.length, elements: elements.map(({ locator, ...facts }) => facts) };
  };

  // reach finds the element to act on. Like a person, it points at the place of a control that shows only then.
  const reach = async () => {
    let result = await find(target);
    if (!shown(result.found).length && target.kind !== 'field') {
      const [hidden, ...more] = result.found;
      if (more.length && !result.scope.element) {
        throw fault('unreachable', `${more.length + 1} hidden elements are ${target.wording}; say which`);
      }
      const around = hidden?.locator?.locator(`xpath=ancestor-or-self::*[${hidden.levelsUpToShown + 1}]`);
      await (around || result.scope.element?.locator)?.hover({ ...patience, force: true }).catch(() => {});
      result = await find(target);
    }
    // "The field" is the one that has the focus.
    const focused = shown(result.found).filter((element) => element.isField && element.states.focused === 'yes');
    const element = await single(target.by === 'none' && focused.length ? { found: focused } : result, target);
    if (element.states.disabled === 'yes' && action !== 'hover') throw fault('refused', `${target.wording} is disabled`);
    return element;
  };

  const click = async (element, options) => {
    const label = element.viaLabel && (await element.locator.evaluateHandle((box) => [...box.labels].find((one) => one.checkVisibility())));
    await (label || element.locator).click({ ...patience, ...options });
  };
  const tick = async (on) => {
    const box = await reach();
    if (!box.states.checked) throw fault('invalid', `${target.wording} is no checkbox`);
    if ((box.states.checked === 'yes') !== on) await click(box);
  };
  const fill = async () => {
    const { locator, options, password } = await reach();
    if (options && value && !options.includes(value)) {
      throw fault('refused', `${target.wording} has no option ${JSON.stringify(value)}, only ${JSON.stringify([...new Set(options)])}`);
    }
    answer.password = password;
    await (options ? locator.selectOption(value, patience) : locator.fill(value, patience));
  };
  const upload = async () => {
    const { found } = await find(target);
    const inputs = found.filter((element) => element.type === 'file');
    if (inputs.length === 1) return inputs[0].locator.setInputFiles(value, patience);
    // The caller answers the file chooser that this opens.
    const chooser = page.waitForEvent('filechooser', patience).catch(() => null);
    await click(await reach());
    if (!(await chooser)) throw fault('invalid', `${target.wording} takes no file`);
  };

  const answer = {};
  const actions = {
    click: async () => click(await reach()),
    'double-click': async () => (await reach()).locator.dblclick(patience),
    'right-click': async () => click(await reach(), { button: 'right' }),
    hover: async () => (await reach()).locator.hover(patience),
    focus: async () => (await reach()).locator.focus(patience),
    check: () => tick(true),
    uncheck: () => tick(false),
    fill,
    upload,
    type: async () => {
      answer.password = (await reach()).password;
      await page.keyboard.type(value);
    },
    press: async () => (target ? (await reach()).locator.press(value, patience) : page.keyboard.press(value)),
    back: () => page.goBack({ waitUntil: 'commit' }),
    forward: () => page.goForward({ waitUntil: 'commit' }),
    // Going to a fragment of the open page loads nothing, and so gives no response.
    load: async () => (await page.goto(value, { waitUntil: 'domcontentloaded' })) || page.reload({ waitUntil: 'domcontentloaded' }),
  };

  try {
    if (action === 'look' || action === 'look at one') {
      Object.assign(answer, await look(action === 'look at one'));
    } else if (action === 'screenshot') {
      await page.screenshot({ path: value, timeout: 20000 });
    } else {
      await actions[action]();
      // The server waits for the requests that begin within this time.
      await page.waitForTimeout(150);
    }
  } catch (error) {
    const reason = error.message.replace(/\u001b\[\d+m/g, '');
    const cover = reason.match(/- (<.*) intercepts pointer events/);
    if (error.fault) Object.assign(answer, { fault: error.fault, reason });
    else if (/context was destroyed|frame was detached/i.test(reason)) answer.loading = true;
    else if (cover) Object.assign(answer, { fault: 'unreachable', reason: `${target.wording} is covered by ${cover[1]}` });
    else if (/element is not editable/.test(reason)) Object.assign(answer, { fault: 'refused', reason: `${target.wording} is read-only` });
    else Object.assign(answer, { fault: 'invalid', reason: reason.split('\n')[0] });
  }
  return { ...answer, recognised };
}
