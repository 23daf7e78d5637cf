// Runs in Playwright's server, and finds the elements that a target names. A target is only ever data.
(page, describe, recognised) => {
  const button = 'button, input[type=submit], input[type=button], input[type=reset], input[type=image], [role=button], summary';
  const link = 'a[href], [role=link]';
  const checkbox = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]';
  const clickable = `${button}, ${link}, ${checkbox}, [role=tab], [role=menuitem], [role=option], [onclick]`;
  const field = `input:not([type=hidden], ${button}, ${checkbox}), textarea, select, [role=textbox], [contenteditable=true]`;
  const css = {
    button, link, checkbox, clickable, field,
    element: `${clickable}, ${field}`,
    heading: 'h1, h2, h3, h4, h5, h6, [role=heading]',
    image: 'img, [role=img]',
    dialog: 'dialog, [role=dialog], [role=alertdialog], [role=alert]',
    row: 'li, tr:has(td), article, [role=listitem], [role=row]:has([role=cell], [role=gridcell])',
    list: 'ul, ol, table, [role=list], [role=table], [role=grid]',
    region: '*',
    // The lists in these are menus, and no part of the content.
    furniture: 'nav, header, footer, thead, tfoot, [role=navigation], [role=menu], [role=tablist]',
  };
  const cards = ['row', 'item', 'card'].map((name) => `.${name}, [class$="-${name}"], [class*="-${name} "]`).join(', ');
  const pressable = ['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'option'];
  const roles = {
    button: ['button'], link: ['link'], checkbox: ['checkbox', 'radio', 'switch'], clickable: pressable, element: pressable,
    field: ['textbox', 'combobox', 'listbox', 'searchbox', 'spinbutton'], list: ['table'],
  };

  // A fault is "refused" if the page is at fault, "unreachable" or "no list" if we may be, and "invalid" if waiting cannot help.
  const fault = (kind, reason) => Object.assign(new Error(reason), { fault: kind });
  const quote = JSON.stringify;
  const shown = (found) => found.filter((element) => element.shown);
  const literally = (text) => text.trim()
    .replace(/[^\w\s]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replace(/\s+/g, '\\s+');
  const exactly = (text) => new RegExp(`^\\s*${literally(text)}\\s*$`);
  const loosely = (text) => new RegExp(`^\\s*${literally(text.replace(/[\s:*]+$/, ''))}(\\s*\\(\\d+\\))?[\\s:*]*$`, 'i');
  const attribute = (name, value) => `[${name}="${value.replace(/["\\\n]/g, (c) => `\\${c.charCodeAt(0).toString(16)} `)}"]`;
  const anyOf = (locators) => locators.reduce((all, one) => all.or(one));

  const read = async (locator, words, kind) => {
    const found = await locator.evaluateAll(describe, { words, kind, css });
    return found.map((element) => ({ ...element, locator: locator.nth(element.index) }));
  };
  // firstOf tries each way in turn, until one finds something that shows. Failing that, it gives what is hidden.
  const firstOf = async (...ways) => {
    let hidden = [];
    for (const way of ways.filter(Boolean)) {
      const found = await way();
      if (shown(found).length) return found;
      if (!hidden.length) hidden = found;
    }
    return hidden;
  };

  const isSelector = (text) => page.evaluate((selector) => {
    try {
      return !!document.createDocumentFragment().querySelectorAll(selector);
    } catch {
      return false;
    }
  }, text);
  const bySelector = async ({ root }, selector) => {
    if (!(await isSelector(selector))) throw fault('invalid', `${quote(selector)} is not a CSS selector`);
    return root.locator(`css=${selector}`);
  };

  const isContent = (scope) => (element) => element.furnitureDepth <= scope.depth && element.rowDepth <= scope.depth;
  const innermost = (found) => found.filter((element) => !element.holdsAnother);
  const rowsWith = (scope, text, selector = css.row) => {
    const having = (inner) => async () => innermost(await read(scope.root.locator(selector).filter({ has: inner })));
    const visible = scope.frame.getByText(text).filter({ visible: true });
    return firstOf(having(visible), having(scope.frame.getByText(text)));
  };
  const findRows = async (scope, { name, by }, asScope) => {
    const text = by === 'containing' ? new RegExp(`(?<!\\w)${literally(name)}(?!\\w)`) : exactly(name);
    const found = await firstOf(() => rowsWith(scope, text), () => rowsWith(scope, text, cards));
    // A row that is being edited hides its text, and holds it in a field.
    const says = (row) => row.text.replace(/\s+/g, ' ').includes(name.trim().replace(/\s+/g, ' '));
    const named = found.filter((row) => !row.shown || says(row) || row.states['being edited'] === 'yes');
    const content = named.filter((row) => row.furnitureDepth <= scope.depth);
    return content.length || !asScope ? content : named;
  };

  const byName = (scope, { kind, name, controlsOnly }) => {
    const { root, frame } = scope;
    const ofKind = root.locator(css[kind]);
    const hasOwnText = kind !== 'field' && kind !== 'region';
    const labelled = (text) => () => read(ofKind.and(anyOf([
      root.getByLabel(text), root.getByPlaceholder(text), root.getByTitle(text), root.getByAltText(text),
      ...(roles[kind] || []).map((role) => root.getByRole(role, { name: text })),
      ...(hasOwnText ? [ofKind.filter({ hasText: text }), ofKind.filter({ has: frame.getByAltText(text) })] : []),
    ])));
    const identified = root.locator(['id', 'name', 'data-testid'].map((key) => attribute(key, name)).join(', '));
    const isLoose = (kind === 'element' || kind === 'clickable') && !controlsOnly;
    const inItsRow = async () => {
      const rows = shown(await findRows(scope, { name }));
      return (await Promise.all(rows.map((row) => read(row.locator.locator(checkbox))))).flat();
    };
    return firstOf(
      labelled(exactly(name)),
      labelled(loosely(name)),
      () => read(ofKind.and(identified)),
      kind === 'checkbox' && inItsRow,
      isLoose && (() => read(root.getByText(exactly(name)))),
      isLoose && (() => read(root.getByTestId(name))),
      /^[.#[]/.test(name) && (async () => ((await isSelector(name)) ? read(await bySelector(scope, name)) : [])),
      async () => (await read(ofKind, name, kind)).filter((element) => element.wordless || element.isField),
    );
  };

  const byWords = async (scope, { kind, name }) => {
    let found = await read(scope.root.locator(css[kind]), name, kind);
    if (!found.length && kind === 'list') found = await read(scope.root.locator('*'), `${name} list`, kind);
    if (!found.length && kind === 'list' && /^(to-?do|task|item)s?$/i.test(name)) return unnamed(scope, { kind });
    return found;
  };

  const unnamed = async (scope, { kind }) => {
    const ofKind = async (selector) => (await read(scope.root.locator(selector))).filter(isContent(scope));
    if (kind !== 'row' && kind !== 'list') return read(scope.root.locator(css[kind]));
    let found = await ofKind(css[kind]);
    const isInList = scope.isEmptyList || /^(ul|ol|table|tbody)$/.test(scope.element?.tag) || scope.element?.text === '';
    const hasList = found.length > 0 || isInList || (await ofKind(css.list)).length > 0;
    if (!hasList && kind === 'row') found = innermost(await ofKind(cards));
    // Many pages leave out a list that is empty. That is told from a list of unknown make only by having seen it.
    if ((hasList || found.length) && !recognised.includes('list')) recognised.push('list');
    if (!recognised.includes('list')) throw fault('no list', 'cannot find a list; write: the element "SELECTOR"');
    const lists = new Set(shown(found).map((row) => row.list));
    if (kind === 'row' && lists.size > 1) throw fault('invalid', `there are ${lists.size} lists; say which, as in: within "SELECTOR"`);
    if (kind === 'row' || found.length) return found;
    if (shown(await ofKind(cards)).length) throw fault('unreachable', 'cannot tell where the list ends; write: the element "SELECTOR"');
    return [{ shown: false, entries: [], states: {} }];
  };

  const inScope = async (scope, target, asScope) => {
    const { root } = scope;
    const { kind, name, by } = target;
    const narrowed = (locator) => read(kind === 'element' ? locator : locator.and(root.locator(css[kind])));
    switch (by) {
      case 'selector': return read(await bySelector(scope, name));
      case 'focus': return read(root.locator(':focus').and(root.locator(field)));
      case 'label': return narrowed(root.getByLabel(loosely(name)));
      case 'placeholder': return narrowed(root.getByPlaceholder(exactly(name)));
      case 'test id': return narrowed(root.getByTestId(name));
      case 'words': return byWords(scope, target);
      case 'none': return target.role ? read(root.getByRole(target.role)) : unnamed(scope, target);
    }
    if (target.role) return read(root.getByRole(target.role, { name: loosely(name) }));
    if (kind === 'row') return findRows(scope, target, asScope);
    if (by === 'containing') return innermost(await read(root.locator(kind === 'element' ? '*' : css[kind]).filter({ hasText: name })));
    return by === 'text' && kind === 'element' ? read(root.getByText(exactly(name))) : byName(scope, target);
  };

  // missing says whose fault it is that a target fits nothing. It is ours if the page has something that may be meant.
  const missing = async (target, scope) => {
    const reason = `nothing visible is ${target.wording}`;
    if (target.by === 'words' && !recognised.includes(target.name)) {
      return fault('unreachable', `cannot tell which is ${target.wording}; quote its label, or write: the element "SELECTOR"`);
    }
    if (target.by === 'selector') return fault('refused', `nothing visible matches ${quote(target.name)}`);
    const others = roles[target.kind] && target.kind !== 'list' ? shown(await read(scope.root.locator(css[target.kind]))) : [];
    const names = others.map((element) => element.name).filter(Boolean).slice(0, 20);
    const refusal = fault('refused', others.length ? `${reason}; the page has ${quote(names)}` : reason);
    if (target.by !== '' && target.by !== 'containing') return refusal;

    const session = await page.context().newCDPSession(page);
    const { nodes } = await session.send('Accessibility.getFullAXTree').finally(() => session.detach());
    const isTyped = (node) => node.role?.value === 'StaticText' && node.properties?.some((property) => property.name === 'editable');
    const exposed = nodes.filter((node) => !node.ignored && !isTyped(node) && !/RootWebArea|InlineTextBox/.test(node.role?.value));
    const texts = scope.element ? scope.element.text.split('\n') : exposed.map((node) => node.name?.value || '');
    const isOnPage = texts.some((text) => loosely(target.name).test(text));
    const isNameless = (node) => !node.name?.value && roles[target.kind]?.includes(node.role?.value) && node.role.value !== 'checkbox';
    const mayBeDrawn = !others.length && exposed.some((node) => node.role?.value === 'Canvas');
    const advice = 'name it by its test id, or write: the element "SELECTOR"';
    if (isOnPage) return fault('unreachable', `the page shows ${quote(target.name)}, but ${target.wording} cannot be reached; ${advice}`);
    if (exposed.some(isNameless) || mayBeDrawn) return fault('unreachable', `${reason}, but some controls have no name; ${advice}`);
    return refusal;
  };

  // single is the one element that shows. Links to the same place count as one.
  const single = async ({ found, scope }, target) => {
    const visible = shown(found);
    const areOneLink = visible.every((element) => element.href && element.href === visible[0].href);
    if (visible.length > 1 && !areOneLink) {
      const advice = 'say which, as in: the first …, in the row containing "TEXT", or within "SELECTOR"';
      throw fault('invalid', `${visible.length} elements are ${target.wording}; ${advice}`);
    }
    if (visible.length) return visible[0];
    if (found.some((element) => element.tag === 'option')) throw fault('invalid', 'write: I select "OPTION" from "FIELD"');
    throw found.length ? fault('refused', `${target.wording} is hidden`) : await missing(target, scope);
  };

  const scopeOf = async (frame, target) => {
    if (!target) return { frame, root: frame.locator(':root'), depth: 0 };
    const outer = await findIn(frame, target, true);
    const visible = shown(outer.found);
    if (target.by === 'selector' && !target.nth && visible.length > 1) {
      return { frame, root: await bySelector(outer.scope, target.name), depth: visible[0].depth, element: visible[0] };
    }
    if (target.kind === 'list' && outer.found.length && !visible.length) {
      return { frame, root: frame.locator(':not(*)'), depth: 0, isEmptyList: true };
    }
    const element = await single(outer, target);
    return { frame, root: element.locator, depth: element.depth, element };
  };

  const findIn = async (frame, target, asScope) => {
    // "The checkbox for X" is the one labelled X, or else the one in X's row.
    if (target.by === 'none' && target.in?.beside) {
      const named = await findIn(frame, { ...target, by: '', name: target.in.name, in: target.in.in });
      if (shown(named.found).length && (target.kind === 'checkbox' || target.kind === 'field')) return named;
    }
    const scope = await scopeOf(frame, target.in);
    let found = await inScope(scope, target, asScope);
    if (target.by === 'words' && found.length && !recognised.includes(target.name)) recognised.push(target.name);
    if (target.state) found = found.filter((element) => (element.states[target.state] !== 'no') !== target.without);
    if (target.nth) found = [shown(found).at(target.nth > 0 ? target.nth - 1 : -1)].filter(Boolean);
    return { found, scope };
  };

  // find looks in the page, and then in its frames.
  const find = async (target) => {
    const [top, ...frames] = page.frames().filter((frame) => frame.url());
    const attempt = (frame) => findIn(frame, target).catch((error) => ({ found: [], error }));
    let result = await attempt(top);
    for (const frame of frames) {
      const inner = result.found.some((element) => element.locator) || result.error?.fault === 'invalid' ? null : await attempt(frame);
      if (inner && shown(inner.found).length) result = inner;
    }
    if (result.error) throw result.error;
    return result;
  };

  return { find, single, missing, shown, fault };
}
