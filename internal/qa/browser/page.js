({ kind, name, within }) => {
  const mark = 'data-helix-bench-target';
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
    isClosed(element) || (!/absolute|fixed/.test(styleOf(element).position) && !!element.parentElement && isFoldedAway(element.parentElement));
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

  // A control may be named by text that only a screen reader gets.
  const textOf = (element) => {
    if (element.localName === 'br') return '\n';
    if (isGone(element) || element.localName === 'textarea') return '';
    const shown = isShown(element) && (!!kind || isLegible(element));
    if (element.matches('input[type=submit], input[type=button], input[type=reset]')) return shown ? ` ${element.value} ` : '';
    if (element.localName === 'select') return shown ? ` ${element.selectedOptions[0]?.label || ''} ` : '';
    const text = childrenOf(element).map((node) => {
      if (node.nodeType === Node.TEXT_NODE) return shown ? node.data.replace(/\s+/g, ' ') : '';
      return node.nodeType === Node.ELEMENT_NODE ? textOf(node) : '';
    }).join('');
    return /^(inline|contents)/.test(styleOf(element).display) ? text : `\n${text}\n`;
  };

  const under = (root) => [...root.querySelectorAll('*')].flatMap((e) => (e.shadowRoot ? [e, ...under(e.shadowRoot)] : [e]));
  const everything = under(document);
  let parts = document.body ? [document.body] : [];
  try {
    if (within) parts = everything.filter((element) => element.matches(within) && isShown(element));
  } catch {
    return { badSelector: true };
  }
  const page = {
    url: location.href,
    title: document.title,
    status: performance.getEntriesByType('navigation')[0]?.responseStatus || 0,
    loading: document.readyState === 'loading',
    found: parts.length > 0,
  };
  if (!kind) return { ...page, text: parts.map(textOf).join('\n').split('\n').map(squeeze).filter(Boolean).join('\n') };

  const buttons = 'button, input[type=submit], input[type=button], input[type=reset], input[type=image], [role=button], summary';
  const links = 'a[href], [role=link]';
  const boxes = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]';
  const selector = {
    button: buttons,
    link: links,
    'button or link': `${buttons}, ${links}, ${boxes}, [role=tab], [role=menuitem], [role=option], [onclick]`,
    'checkbox or radio button': boxes,
    field: `input:not([type=hidden], ${buttons}, ${boxes}), textarea, select, [role=textbox], [contenteditable=true]`,
  }[kind];

  const labelText = (label) => [...label.childNodes].filter((node) => !node.matches?.('select, textarea')).map((node) => node.textContent).join('');
  const labelsOf = (element) => [
    element.getAttribute('aria-label'),
    (element.getAttribute('aria-labelledby') || '').split(' ').map((id) => element.getRootNode().getElementById(id)?.textContent).join(' '),
    ...[...(element.labels || [])].map(labelText),
    kind === 'field' ? element.placeholder : textOf(element),
    element.alt || element.querySelector('img[alt]')?.alt,
    element.title,
  ].map(squeeze).filter(Boolean);

  // A styled checkbox is often transparent, with its label drawn in its place.
  const handleOf = (element) => (isShown(element) ? element : element.matches(boxes) && [...(element.labels || [])].find(isShown));
  const candidates = [...new Set(parts.flatMap(under))].filter((element) => element.matches(selector) && handleOf(element));
  const loosely = (text) => text.toLowerCase().replace(/[\s:*]+$/, '');
  let matches = [
    (element) => labelsOf(element).includes(squeeze(name)),
    (element) => labelsOf(element).map(loosely).includes(loosely(squeeze(name))),
    (element) => element.id === name || element.getAttribute('name') === name,
  ].map((test) => candidates.filter(test)).find((found) => found.length) || [];
  if (matches.every((element) => element.href && element.href === matches[0].href)) matches = matches.slice(0, 1);

  everything.forEach((element) => element.removeAttribute(mark));
  if (matches.length === 1) handleOf(matches[0]).setAttribute(mark, '');
  return {
    ...page,
    names: candidates.map((element) => labelsOf(element)[0]).filter(Boolean).slice(0, 20),
    matches: matches.map((element) => ({
      value: element.selectedOptions ? element.selectedOptions[0]?.label || '' : String(element.value ?? element.textContent),
      checked: element.checked === true || element.getAttribute('aria-checked') === 'true',
      disabled: element.matches(':disabled, [aria-disabled=true]'),
      password: element.type === 'password',
      options: element.options && [...element.options].flatMap((option) => [option.label, option.value]),
    })),
  };
}
