import { type FunctionComponent, render } from 'preact';
import { useEffect, useErrorBoundary, useLayoutEffect } from 'preact/hooks';
import { words } from './lib/format';
import { messageOf } from './lib/load';
import { href, type Params, useRoute } from './lib/route';
import { AdvicePage } from './pages/advice/page';
import { ControlsPage } from './pages/controls/page';
import { DataPage } from './pages/data/page';
import { IndexesPage } from './pages/indexes/page';
import { QueriesPage } from './pages/queries/page';
import { Icon, IconButton, type IconName } from './ui/icon';
import { Outcome } from './ui/layout';
import './styles/base.css';
import './styles/parts.css';
import './styles/pages.css';
import './styles/data.css';

type View = FunctionComponent<{ params: Params }>;

const PAGES: [IconName, View][] = [
  ['queries', QueriesPage],
  ['indexes', IndexesPage],
  ['advice', AdvicePage],
  ['data', DataPage],
  ['controls', ControlsPage],
];

const root = document.documentElement;

// Choosing the system's theme goes back to following the system.
function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.style.colorScheme || system) === 'dark' ? 'light' : 'dark';
  root.style.colorScheme = next === system ? '' : next;
  localStorage.setItem('dowser-theme', root.style.colorScheme);
}

function focusSearch(event: KeyboardEvent): void {
  const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
  if (event.key !== '/' || typing) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]')?.focus();
}

/** A mistyped address can hold anything, so a page may fail to render. */
function Guarded({ view: Content, params }: { view: View; params: Params }) {
  const [error, retry] = useErrorBoundary();
  useLayoutEffect(retry, [params]);
  if (!error) return <Content params={params} />;
  return <Outcome of={{ error: `This address cannot be shown: ${messageOf(error)}` }} />;
}

function Console() {
  const { page, params } = useRoute();
  const [current, view] = PAGES.find(([name]) => name === page) ?? PAGES[0];
  useEffect(() => {
    document.title = `${words(current)} · Dowser`;
    scrollTo(0, 0);
  }, [current]);
  return (
    <>
      <button type="button" class="skip" onClick={() => document.querySelector('main')?.focus()}>
        Skip to the content
      </button>
      <header class="top">
        <a class="brand" href={href('queries')}>
          <img src="icon.svg" alt="" width="24" height="24" />
          Dowser
        </a>
        <nav aria-label="Pages">
          {PAGES.map(([name]) => (
            <a key={name} href={href(name)} aria-current={name === current ? 'page' : undefined}>
              <Icon name={name} />
              {words(name)}
            </a>
          ))}
        </nav>
        <code>{location.host}</code>
        <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
      </header>
      <main tabIndex={-1}>
        <Guarded key={current} view={view} params={params} />
      </main>
    </>
  );
}

root.style.colorScheme = localStorage.getItem('dowser-theme') ?? '';
addEventListener('keydown', focusSearch);
render(<Console />, document.body.appendChild(document.createElement('div')));
