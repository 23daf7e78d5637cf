// Runs in the page, and describes the elements that a locator found as a person sees them.
// With words, it keeps only those that the words fit best. With no elements, it describes the page.
(elements, { words, kind, css }) => {
  const squeeze = (text) => (text || '').replace(/\s+/g, ' ').trim();
  const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);
  const isGone = (element) => styleOf(element).display !== 'contents' && !element.checkVisibility({ opacityProperty: true });
  const isShown = (element) => !isGone(element) && styleOf(element).visibility === 'visible';

  const isClosed = (element) => {
    const { display, overflow, overflowX, overflowY } = styleOf(element);
    if (overflow === 'visible' || display === 'inline' || display === 'contents' || element.matches('html, body')) return false;
    const { width, height } = element.getBoundingClientRect();
    return (width === 0 && overflowX !== 'visible') || (height === 0 && overflowY !== 'visible');
  };
  // What is taken out of the flow can show outside a closed box.
  const isFoldedAway = (element) =>
    isClosed(element) ||
    (!/absolute|fixed/.test(styleOf(element).position) && !!element.parentElement && isFoldedAway(element.parentElement));
  const isPainted = (element) => !!element && (/text/.test(styleOf(element).backgroundClip) || isPainted(element.parentElement));
  const isLegible = (element) => {
    const style = styleOf(element);
    const clear = /^rgba\(.*, 0\)$/.test(style.color) && element instanceof HTMLElement && style.textShadow === 'none' &&
      parseFloat(style.webkitTextStrokeWidth) === 0 && !isPainted(element);
    return !clear && parseFloat(style.fontSize) > 0 && !isFoldedAway(element);
  };

  const childrenOf = (node) => {
    if (node.matches('canvas, video, audio') || styleOf(node).contentVisibility === 'hidden') return [];
    if (node.localName === 'iframe') return node.contentDocument?.body ? [node.contentDocument.body] : [];
    if (node.localName === 'details' && !node.open) return [...node.querySelectorAll(':scope > summary')];
    if (node.localName === 'slot' && node.assignedNodes().length) return node.assignedNodes();
    return [...(node.shadowRoot || node).childNodes];
  };

  const textOf = (element) => {
    if (element.localName === 'br') return '\n';
    if (isGone(element) || element.localName === 'textarea') return '';
    const shown = isShown(element) && isLegible(element);
    if (element.matches('input[type=submit], input[type=button], input[type=reset]')) return shown ? ` ${element.value} ` : '';
    if (element.localName === 'select') return shown ? ` ${element.selectedOptions[0]?.label || ''} ` : '';
    const text = childrenOf(element).map((node) => {
      if (node.nodeType === Node.TEXT_NODE) return shown ? node.data.replace(/\s+/g, ' ') : '';
      return node.nodeType === Node.ELEMENT_NODE ? textOf(node) : '';
    }).join('');
    return /^(inline|contents)/.test(styleOf(element).display) ? text : `\n${text}\n`;
  };

  const linesOf = (element) => textOf(element).split('\n').map(squeeze).filter(Boolean).join('\n');

  if (!elements) {
    const fragment = location.hash.slice(1);
    return {
      url: location.href,
      title: document.title,
      status: performance.getEntriesByType('navigation')[0]?.responseStatus || 0,
      loading: document.readyState === 'loading',
      text: document.body ? linesOf(document.body) : '',
      anchored: !!fragment && !!document.querySelector(`#${CSS.escape(fragment)}, a[name=${CSS.escape(fragment)}]`),
    };
  }

  const parentOf = (element) => element.parentElement || element.getRootNode().host;
  const depthOf = (element) => (element ? 1 + depthOf(parentOf(element)) : 0);
  const under = (root) => [...root.querySelectorAll('*'), ...(root.shadowRoot?.querySelectorAll('*') || [])]
    .flatMap((e) => (e.shadowRoot ? [e, ...under(e.shadowRoot)] : [e]));
  const depthOfNearest = (element, selector) => depthOf(parentOf(element)?.closest(selector));
  const labelsOf = (element) => [
    element.getAttribute('aria-label'), ...[...(element.labels || [])].map((label) => label.textContent), element.placeholder,
    element.alt, element.title, element.matches(css.clickable) && (textOf(element) || element.textContent),
  ].map(squeeze).filter(Boolean);
  const hasWords = (element) => labelsOf(element).some((label) => /\p{L}{2}/u.test(label));

  const synonyms = new Map(Object.entries({
    remove: 'delete', destroy: 'delete', trash: 'delete', x: 'delete', '×': 'delete', '✕': 'delete', '✖': 'delete',
    counter: 'count', task: 'todo', editing: 'edit', remaining: 'left',
  }));
  const tokensOf = (text) => (text.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase().replace('to-do', 'todo')
    .match(/[\p{L}\d]+|[×✕✖]/gu) || [])
    .map((word) => word.replace(/(?<=...)s$/, '')).map((word) => synonyms.get(word) || word);
  // fitOf ranks how well the words name an element, from 1, or is Infinity. A labelled button has to fit them exactly.
  const fitOf = (element) => {
    const wanted = tokensOf(words);
    const ids = ['id', 'name', 'data-testid'].map((name) => element.getAttribute(name) || '');
    const isExactly = (names) => names.some((name) => tokensOf(name).join() === wanted.join());
    const hooks = [...ids, ...element.classList, element.getAttribute('aria-label') || ''].flatMap(tokensOf);
    const mayFitInPart = !element.matches(css.clickable) || !hasWords(element);
    const ranks = [
      () => isExactly(labelsOf(element)),
      () => isExactly(ids),
      () => isExactly([...element.classList]),
      () => isExactly([element.localName, element.getAttribute('role') || '']),
      () => mayFitInPart && wanted.every((word) => hooks.includes(word)),
      () => kind === 'region' && hooks.includes(wanted.at(-1)) &&
        wanted.every((word) => [...hooks, ...tokensOf(element.textContent)].includes(word)),
    ];
    return ranks.findIndex((fits) => wanted.length > 0 && fits()) + 1 || Infinity;
  };

  // A styled checkbox is often transparent or tiny, with a label or a picture drawn in its place.
  const labelInPlaceOf = (element) => {
    const isDrawn = isShown(element) && element.getBoundingClientRect().width > 1 && !/^-/.test(styleOf(element).zIndex);
    return element.matches(css.checkbox) && !isDrawn ? [...(element.labels || [])].find(isShown) : undefined;
  };
  const isUsable = (element) => isShown(element) || !!labelInPlaceOf(element) ||
    (element.matches(css.checkbox) && element.checkVisibility({ visibilityProperty: true }) && isShown(parentOf(element)));
  const levelsUpToShown = (element) => (!element || isShown(element) ? 0 : 1 + levelsUpToShown(element.parentElement));

  const isTicked = (box) => box.checked === true || box.getAttribute('aria-checked') === 'true';
  const hasClass = (element, pattern) => [...element.classList].some((name) => pattern.test(name));
  // statesOf leaves out a state that the element cannot have.
  const statesOf = (element) => {
    const inside = [element, ...under(element)];
    const boxes = inside.filter((e) => e.matches(css.checkbox));
    const ticked = boxes.length === 1 ? isTicked(boxes[0]) : undefined;
    const struck = inside.some((e) => isShown(e) && /line-through/.test(styleOf(e).textDecorationLine) && /\S/.test(textOf(e)));
    const drawnAsDone = struck || hasClass(element, /^(is-)?(completed?|done)$/);
    const isMarked = (e) => hasClass(e, /^(is-)?(selected|active|current)$/) ||
      e.matches('[aria-selected=true], [aria-pressed=true], [aria-current]:not([aria-current=false]), :checked');
    const wrapper = element.parentElement?.matches('li') && element.parentElement.childElementCount === 1 && element.parentElement;
    const states = {
      checked: ticked,
      disabled: element.matches(':disabled, [aria-disabled=true]'),
      focused: element.matches(':focus-within'),
      selected: isMarked(element) || (!!wrapper && isMarked(wrapper)),
      'struck through': struck,
      completed: drawnAsDone,
      'being edited': inside.some((e) => e.matches(css.field) && !e.matches('select') && isShown(e)),
    };
    const answers = Object.entries(states).filter(([, is]) => is !== undefined).map(([state, is]) => [state, is ? 'yes' : 'no']);
    return { ...Object.fromEntries(answers), ...(ticked === !drawnAsDone && { completed: 'partly' }) };
  };

  // rowsOf are an element's own rows: not those of its menus, nor the rows within a row.
  const rowsOf = (element) => {
    const isOwn = (row) => depthOfNearest(row, `${css.furniture}, ${css.row}`) <= depthOf(element);
    return under(element).filter((row) => row.matches(css.row) && isOwn(row));
  };
  // entriesOf are the texts of what a list holds, or null if the element is no list.
  const entriesOf = (element) => {
    const rows = rowsOf(element);
    const children = [...element.children].filter(isShown);
    const looks = new Set(children.map((child) => `${child.localName}.${child.classList[0]}`));
    const areCards = looks.size === 1 && (children[0].classList.length > 0 || children[0].matches('div, section, a, img'));
    if (element.localName === 'select') return [...element.options].map((option) => option.label);
    if (rows.length || element.matches(css.list)) return rows.filter(isShown).map(linesOf);
    if (areCards) return children.map(linesOf);
    return children.length || linesOf(element) ? null : [];
  };

  const fits = elements.map((element) => (words ? fitOf(element) : 0));
  const best = fits.reduce((a, b) => Math.min(a, b), Infinity);
  const kept = elements.map((element, index) => ({ element, index })).filter(({ index }) => fits[index] === best && best < Infinity);
  return kept.map(({ element, index }) => ({
    index,
    shown: isUsable(element),
    name: labelsOf(element)[0],
    wordless: !hasWords(element),
    text: linesOf(element),
    value: element.selectedOptions ? element.selectedOptions[0]?.label || '' : String(element.value ?? element.textContent),
    placeholder: element.placeholder,
    classes: [...element.classList],
    states: statesOf(element),
    entries: entriesOf(element),
    isRow: element.matches(`${css.row}, option`),
    isField: element.matches(css.field),
    password: element.type === 'password',
    tag: element.localName,
    type: element.type,
    href: element.href && String(element.href),
    options: element.options && [...element.options].flatMap((option) => [option.label, option.value]),
    viaLabel: !!labelInPlaceOf(element),
    levelsUpToShown: levelsUpToShown(element),
    depth: depthOf(element),
    furnitureDepth: depthOfNearest(element, css.furniture),
    rowDepth: depthOfNearest(element, css.row),
    holdsAnother: kept.some((other) => other.element !== element && element.contains(other.element)),
    list: kept.findIndex((other) => other.element.closest(css.list) === element.closest(css.list)),
  }));
}
